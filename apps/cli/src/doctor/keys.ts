import type { MasterKeyStatus } from '@handfast/contracts';
import { adviceOn } from '../keys/master-key.ts';
import type { Reporter } from './findings.ts';

export function reportRewrap(status: MasterKeyStatus, report: Reporter): void {
  const advice = adviceOn(status);
  if (advice) report[status.rewrap === 'done' ? 'pass' : 'warn'](advice);
}

export function reportKeys(status: MasterKeyStatus | undefined, report: Reporter): void {
  if (!status)
    return report.pass('The first start will tie the data to this master key and public URL.');
  report.pass('The master key opens the data, which belongs to this public URL.');
  reportRewrap(status, report);
}

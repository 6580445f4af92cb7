import { messageOf } from '@handfast/errors';

export interface Finding {
  check:
    'settings' | 'postgres' | 'nats' | 'keys' | 'public-url' | 'channels' | 'witnesses' | 'gateway';
  status: 'pass' | 'warn' | 'fail';
  detail: string;
}

export type Reporter = Record<Finding['status'], (detail: string) => void>;

/** Runs one check. Whatever it throws is its last finding. */
export async function examine(
  check: Finding['check'],
  look: (report: Reporter) => Promise<void> | void,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  const as = (status: Finding['status']) => (detail: string) =>
    void findings.push({ check, status, detail });
  try {
    await look({ pass: as('pass'), warn: as('warn'), fail: as('fail') });
  } catch (error) {
    as('fail')(messageOf(error));
  }
  return findings;
}

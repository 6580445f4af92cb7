import { warningsOfNatsUrl } from '@handfast/bus';
import { transportOf } from '@handfast/event-log';
import { exportsIn } from '@handfast/telemetry/sdk';
import { CommonSettings, type Environment } from './settings.ts';

/** Settings that do less than they seem to. None stops a start, so the log and `doctor` name them. */
export function warningsOf(environment: Environment): string[] {
  const natsUrl = CommonSettings.shape.NATS_URL.safeParse(environment['NATS_URL']).data;
  const { warning } = transportOf(environment['DATABASE_URL']?.trim() ?? '', environment);
  return [
    ...(natsUrl ? warningsOfNatsUrl(natsUrl) : []),
    ...(warning ? [warning] : []),
    ...exportsIn(environment).warnings,
  ];
}

import { type LogName, LOGS, tapStreamOf, tapSubjectsOf } from '@handfast/contracts';
import type { TapSettings } from '@handfast/service';
import { JetStreamApiCodes, JetStreamApiError, jetstreamManager } from '@nats-io/jetstream';
import type { NatsConnection } from '@nats-io/transport-node';
import type { Reporter } from './findings.ts';

/** The code of "stream name already in use", as when the service has just made it. */
const NAME_IN_USE = 10058;

const codeOf = (error: unknown): number | undefined =>
  error instanceof JetStreamApiError ? error.code : undefined;

/**
 * A server does not tell its users how much room it has. So this makes the streams that are
 * missing, as their services would, and removes them again.
 */
export async function checkTaps(
  nats: NatsConnection,
  logs: LogName[],
  { HANDFAST_TAP_SIZE: size, HANDFAST_TAP_REPLICAS: replicas }: TapSettings,
  report: Reporter,
): Promise<void> {
  const { streams } = await jetstreamManager(nats, { checkAPI: false });
  const made: string[] = [];
  const makeIfMissing = (log: LogName, name = tapStreamOf(log)): Promise<unknown> =>
    streams.info(name).catch(async (error: unknown) => {
      if (codeOf(error) !== JetStreamApiCodes.StreamNotFound) throw error;
      const subjects = [tapSubjectsOf(log)];
      await streams.add({ name, subjects, max_bytes: size, num_replicas: replicas });
      made.push(name);
    });
  try {
    for (const log of logs) {
      await makeIfMissing(log).catch((error: unknown) => {
        if (codeOf(error) !== NAME_IN_USE) throw error;
      });
    }
    report.pass('JetStream has room for the event taps.');
  } catch (error) {
    report.fail(
      `JetStream cannot hold the event taps (${(error as Error).message}). Give it room for ${LOGS.length} streams of HANDFAST_TAP_SIZE, with HANDFAST_TAP_REPLICAS copies, or lower those.`,
    );
  } finally {
    for (const name of made) await streams.delete(name);
  }
}

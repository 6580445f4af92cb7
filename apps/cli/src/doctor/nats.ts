import { setImmediate as nextTurn } from 'node:timers/promises';
import { isLoopback } from '@handfast/arp';
import { connectionOptions, inboxPrefixOf } from '@handfast/bus';
import { LOGS } from '@handfast/contracts';
import type { ServiceName } from '@handfast/host';
import {
  cannotUse,
  checkNatsAccount,
  CommonSettings,
  connectBus,
  type Environment,
  readSettings,
  type Service,
  TapSettings,
} from '@handfast/service';
import { connect, type NatsConnection, PermissionViolationError } from '@nats-io/transport-node';
import { subjectsUsedBy } from '../provision/nats-permissions.ts';
import type { Reporter } from './findings.ts';
import { checkTaps } from './taps.ts';

const OLDEST_VERSION = '2.9';
const NEEDED_PAYLOAD_BYTES = 2 ** 20;
const CONNECT_TIMEOUT_MS = 5_000;

/** A service ignores what asks for no reply, and one of 0.1.0 what is shaped like a reply. */
const PROBE = JSON.stringify({ id: 'doctor', isDisposed: true });

async function refusedSubjects(nats: NatsConnection, services: ServiceName[]): Promise<string[]> {
  const refused = new Set<string>();
  const note = (error: unknown): void => {
    if (error instanceof PermissionViolationError) refused.add(error.subject);
  };
  const statuses = nats.status();
  void (async () => {
    for await (const status of statuses) if (status.type === 'error') note(status.error);
  })();
  for (const service of services) {
    const { requests, notices } = subjectsUsedBy(service);
    for (const subject of requests) nats.publish(subject, PROBE);
    const inbox = `${inboxPrefixOf(service)}.doctor`;
    for (const subject of [`${service}.doctor`, inbox, `${inbox}.*`, ...notices]) {
      nats.subscribe(subject, { callback: note });
    }
  }
  await nats.flush();
  await nextTurn();
  return [...refused];
}

export async function checkNats(
  url: string,
  services: ServiceName[],
  environment: Environment,
  report: Reporter,
): Promise<void> {
  const { tls, ...options } = connectionOptions(url, services[0] ?? 'doctor');
  const nats = await connect({ ...options, tls, timeout: CONNECT_TIMEOUT_MS }).catch(
    cannotUse('NATS', 'NATS_URL'),
  );
  try {
    const { version = '', jetstream, max_payload: payload = 0 } = nats.info ?? {};
    report.pass(`NATS ${version} answers${tls ? ' over TLS' : ''}.`);
    if (version.localeCompare(OLDEST_VERSION, 'en', { numeric: true }) < 0) {
      report.fail(`NATS ${OLDEST_VERSION} or later is needed.`);
    }
    if (payload < NEEDED_PAYLOAD_BYTES) {
      report.fail(`max_payload is ${payload} bytes. Large messages need NATS's default of 1 MB.`);
    }
    if (!jetstream) report.warn('JetStream is off. Calls work, but the event taps stay empty.');
    if (!tls && !isLoopback(new URL(`nats://${nats.getServer()}`))) {
      report.warn('NATS_URL does not insist on TLS. Begin it with tls://.');
    }
    const refused = await refusedSubjects(nats, services);
    if (refused.length === 0) report.pass('The user may use every subject that it needs.');
    else {
      report.fail(
        `The user may not use ${refused.join(', ')}. Run \`handfast provision\` again, reload NATS, and restart the service.`,
      );
    }
    const logs = LOGS.filter((log) => services.includes(log));
    if (jetstream && refused.length === 0 && logs.length > 0)
      await checkTaps(nats, logs, readSettings(TapSettings, environment), report);
  } finally {
    await nats.close();
  }
}

export async function checkAccount(
  services: Service[],
  environment: Environment,
  report: Reporter,
): Promise<void> {
  const settings = readSettings(CommonSettings, environment);
  if (settings.HANDFAST_NATS_TAKE_OVER) {
    report.warn('HANDFAST_NATS_TAKE_OVER is set. Remove it once the gateway has started.');
  }
  for (const service of services) {
    const bus = await connectBus(settings.NATS_URL, service.name);
    await checkNatsAccount(bus, service, environment).finally(() => bus.close());
  }
  report.pass('No other gateway is found on the account.');
}

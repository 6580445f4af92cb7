import { once } from 'node:events';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { HandfastError } from '@handfast/errors';
import {
  createLogger,
  type Environment,
  ProcessSettings,
  readSettings,
  type Service,
} from '@handfast/service';
import { gauge } from '@handfast/telemetry';
import { startTelemetry } from '@handfast/telemetry/sdk';
import type { StartReport } from './host.ts';
import { startMonitor } from './monitor.ts';
import { loadServices, SERVICE_NAMES, type ServiceName } from './services.ts';

/** These hold calls in flight, and need the others until those calls are answered. */
const FIRST_TO_STOP: ServiceName[] = ['ingress', 'tasks'];

const host = parentPort as MessagePort;
const names = workerData as ServiceName[];
const running = new Map<string, { stop(): Promise<void> }>();
let isServing = false;

async function startObserving(environment: Environment): Promise<void> {
  const settings = readSettings(ProcessSettings, environment);
  const logger = createLogger('telemetry', settings.HANDFAST_LOG_LEVEL);
  const telemetry = await startTelemetry(
    names.length === 1 ? `handfast-${names.join()}` : 'handfast',
    (error) => logger.warn({ err: error }, 'Telemetry was not exported.'),
  );
  running.set('telemetry', telemetry);
  gauge('service_up', 'The services that this process runs.', (result) => {
    for (const service of names) if (running.has(service)) result.observe(1, { service });
  });
  gauge('memory_bytes', "This process's resident memory.", (result) =>
    result.observe(process.memoryUsage.rss()),
  );
  const { HANDFAST_MONITOR_HOST: address, HANDFAST_MONITOR_PORT: port } = settings;
  if (port) await startMonitor(address, port, () => isServing);
}

async function start(group: Service[], environment: Environment): Promise<void> {
  const results = await Promise.allSettled(
    group.map(async (service) => running.set(service.name, await service.start(environment))),
  );
  const failure = results.find((result) => result.status === 'rejected');
  if (failure) throw failure.reason;
}

async function stop(): Promise<void> {
  isServing = false;
  const rest = SERVICE_NAMES.filter((name) => !FIRST_TO_STOP.includes(name));
  for (const group of [FIRST_TO_STOP, rest, ['telemetry']]) {
    await Promise.all(group.map(async (name) => running.get(name)?.stop()));
  }
}

const services = await loadServices(names);
const [environment] = (await once(host, 'message')) as [Environment];
try {
  await startObserving(environment);
  // Ingress starts last, so that nothing listens before calls can be served.
  await start(
    services.filter(({ name }) => name !== 'ingress'),
    environment,
  );
  await start(
    services.filter(({ name }) => name === 'ingress'),
    environment,
  );
  isServing = true;
  host.postMessage({} satisfies StartReport);
  await once(host, 'message');
  await stop();
} catch (error) {
  if (!(error instanceof HandfastError)) throw error;
  await stop();
  host.postMessage({ failure: { code: error.code, message: error.message } } satisfies StartReport);
}
// In a thread this ends the thread alone.
process.exit();

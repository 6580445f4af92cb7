import { once } from 'node:events';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { HandfastError } from '@handfast/errors';
import type { Environment, Service } from '@handfast/service';
import type { StartReport } from './host.ts';
import { loadServices, SERVICE_NAMES, type ServiceName } from './services.ts';

/** These hold calls in flight, and need the others until those calls are answered. */
const FIRST_TO_STOP: ServiceName[] = ['ingress', 'tasks'];

const host = parentPort as MessagePort;
const running = new Map<string, { stop(): Promise<void> }>();

async function start(group: Service[], environment: Environment): Promise<void> {
  const results = await Promise.allSettled(
    group.map(async (service) => running.set(service.name, await service.start(environment))),
  );
  const failure = results.find((result) => result.status === 'rejected');
  if (failure) throw failure.reason;
}

async function stop(): Promise<void> {
  const rest = SERVICE_NAMES.filter((name) => !FIRST_TO_STOP.includes(name));
  for (const group of [FIRST_TO_STOP, rest]) {
    await Promise.all(group.map(async (name) => running.get(name)?.stop()));
  }
}

const services = await loadServices(workerData as ServiceName[]);
const [environment] = (await once(host, 'message')) as [Environment];
try {
  // Ingress starts last, so that nothing listens before calls can be served.
  await start(
    services.filter(({ name }) => name !== 'ingress'),
    environment,
  );
  await start(
    services.filter(({ name }) => name === 'ingress'),
    environment,
  );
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

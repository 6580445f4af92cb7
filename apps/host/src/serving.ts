import { on } from 'node:events';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { HandfastError } from '@handfast/errors';
import {
  claimNatsAccount,
  createLogger,
  type Environment,
  ProcessSettings,
  readSettings,
  type Service,
  warningsOf,
} from '@handfast/service';
import { gauge } from '@handfast/telemetry';
import { shareMetricsWith, startTelemetry } from '@handfast/telemetry/sdk';
import type { Order, Report, ThreadPlan } from './host.ts';
import { startMonitor } from './monitor.ts';
import { loadServices } from './services.ts';

const HOLD_CALLS = ['ingress', 'tasks'];

const host = parentPort as MessagePort;
const { names, processName, isLead, sibling } = workerData as ThreadPlan;
const running = new Map<string, { stop(): Promise<void> }>();
let isServing = false;

async function startObserving(environment: Environment): Promise<void> {
  const settings = readSettings(ProcessSettings, environment);
  const logger = createLogger('telemetry', settings.HANDFAST_LOG_LEVEL);
  const telemetry = await startTelemetry(processName, (error) =>
    logger.warn({ err: error }, 'Telemetry was not exported.'),
  );
  running.set('telemetry', telemetry);
  gauge('service_up', 'The services that this process runs.', (result) => {
    for (const service of names) if (running.has(service)) result.observe(1, { service });
  });
  if (sibling) shareMetricsWith(sibling);
  if (!isLead) return;
  const ofSettings = createLogger('settings', settings.HANDFAST_LOG_LEVEL);
  for (const warning of warningsOf(environment)) ofSettings.warn(warning);
  gauge('memory_bytes', "This process's resident memory.", (result) =>
    result.observe(process.memoryUsage.rss()),
  );
  const { HANDFAST_MONITOR_HOST: address, HANDFAST_MONITOR_PORT: port } = settings;
  if (port) await startMonitor(address, port, () => isServing);
}

/** Waits for all, so that whatever has started can be stopped if one fails. */
async function forEach(
  group: Service[],
  step: (service: Service) => Promise<unknown>,
): Promise<void> {
  const results = await Promise.allSettled(group.map(step));
  const failure = results.find((result) => result.status === 'rejected');
  if (failure) throw failure.reason;
}

/** There is no draining on another gateway's bus: an uncaught error ends the process at once. */
function leave(reason: HandfastError): void {
  setImmediate(() => {
    throw reason;
  });
}

const claimOf = (name: string): string => `${name}'s claim`;

function claim(group: Service[], environment: Environment): Promise<void> {
  for (const { settings } of group) readSettings(settings, environment);
  return forEach(group, async (service) => {
    await service.migrate(environment);
    running.set(claimOf(service.name), await claimNatsAccount(service, environment, leave));
  });
}

function start(group: Service[], environment: Environment): Promise<void> {
  return forEach(group, async (service) =>
    running.set(service.name, await service.start(environment)),
  );
}

async function stop(group: string[]): Promise<void> {
  await Promise.all(group.map(async (name) => running.get(name)?.stop()));
}

/** Does what the host says, until it says to stop. */
export async function takeOrders(): Promise<void> {
  const services = await loadServices(names);
  const ingress = services.filter(({ name }) => name === 'ingress');
  const others = services.filter(({ name }) => name !== 'ingress');

  for await (const [order] of on(host, 'message') as AsyncIterable<[Order]>) {
    if (order.step === 'stop') break;
    const report: Report = {};
    if (order.step === 'drain') {
      isServing = false;
      await stop(HOLD_CALLS);
      host.postMessage(report);
      continue;
    }
    try {
      if (order.step === 'claim') {
        await startObserving(order.environment);
        await claim(services, order.environment);
      } else await start(order.step === 'start' ? others : ingress, order.environment);
      isServing = order.step === 'listen';
    } catch (error) {
      if (!(error instanceof HandfastError)) throw error;
      report.failure = { code: error.code, message: error.message };
    }
    host.postMessage(report);
  }
  await stop(names.filter((name) => !HOLD_CALLS.includes(name)));
  await stop([...names.map(claimOf), 'telemetry']);
}

import type { Environment, Service } from '@handfast/service';

const SERVICES = {
  identity: () => import('@handfast/identity-service'),
  registry: () => import('@handfast/registry-service'),
  policy: () => import('@handfast/policy-service'),
  ledger: () => import('@handfast/ledger-service'),
  tasks: () => import('@handfast/tasks-service'),
  ingress: () => import('@handfast/ingress-service'),
};

export type ServiceName = keyof typeof SERVICES;
export const SERVICE_NAMES = Object.keys(SERVICES) as ServiceName[];

/** These hold calls in flight, and need the others until those calls are answered. */
const FIRST_TO_STOP: ServiceName[] = ['ingress', 'tasks'];

export function loadServices(names: ServiceName[]): Promise<Service[]> {
  return Promise.all(names.map(async (name) => (await SERVICES[name]()).service));
}

/** Ingress starts last, so that nothing listens before calls can be served. */
export async function startServices(
  services: Service[],
  environment: Environment,
): Promise<{ stop(): Promise<void> }> {
  const running = new Map<string, { stop(): Promise<void> }>();

  async function start(group: Service[]): Promise<void> {
    const results = await Promise.allSettled(
      group.map(async (service) => running.set(service.name, await service.start(environment))),
    );
    const failure = results.find((result) => result.status === 'rejected');
    if (!failure) return;
    await stop();
    throw failure.reason;
  }

  async function stop(): Promise<void> {
    const rest = SERVICE_NAMES.filter((name) => !FIRST_TO_STOP.includes(name));
    for (const group of [FIRST_TO_STOP, rest]) {
      await Promise.all(group.map(async (name) => running.get(name)?.stop()));
    }
  }

  await start(services.filter(({ name }) => name !== 'ingress'));
  await start(services.filter(({ name }) => name === 'ingress'));
  return { stop };
}

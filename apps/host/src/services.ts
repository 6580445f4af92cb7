import type { ServiceName } from '@handfast/contracts';
import type { Service } from '@handfast/service';

const SERVICES = {
  identity: () => import('@handfast/identity-service'),
  registry: () => import('@handfast/registry-service'),
  policy: () => import('@handfast/policy-service'),
  ledger: () => import('@handfast/ledger-service'),
  tasks: () => import('@handfast/tasks-service'),
  ingress: () => import('@handfast/ingress-service'),
};

export type { ServiceName };
export const SERVICE_NAMES = Object.keys(SERVICES) as ServiceName[];

export function loadServices(names: ServiceName[]): Promise<Service[]> {
  return Promise.all(names.map(async (name) => (await SERVICES[name]()).service));
}

export function servicesNamed(names: (ServiceName | 'all')[]): ServiceName[] {
  return SERVICE_NAMES.filter((name) => names.includes(name) || names.includes('all'));
}

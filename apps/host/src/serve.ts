import { ServiceHost } from './host.ts';
import { loadServices, SERVICE_NAMES, type ServiceName } from './services.ts';
import { stopRequested } from './signals.ts';

export async function serve(names: ServiceName[]): Promise<void> {
  const stopping = stopRequested();
  const services = await new ServiceHost(names).start(process.env);
  await stopping;
  await services.stop();
}

export async function migrate(): Promise<void> {
  for (const service of await loadServices(SERVICE_NAMES)) await service.migrate(process.env);
}

import { loadServices, SERVICE_NAMES, type ServiceName, startServices } from './services.ts';
import { stopRequested } from './signals.ts';

export async function serve(names: ServiceName[]): Promise<void> {
  const stopping = stopRequested();
  const services = await startServices(await loadServices(names), process.env);
  await stopping;
  await services.stop();
}

export async function migrate(): Promise<void> {
  for (const service of await loadServices(SERVICE_NAMES)) await service.migrate(process.env);
}

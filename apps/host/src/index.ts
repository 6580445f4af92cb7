export { ServiceHost } from './host.ts';
export { migrate, serve } from './serve.ts';
export { loadServices, SERVICE_NAMES, type ServiceName, servicesNamed } from './services.ts';
export { stopRequested } from './signals.ts';

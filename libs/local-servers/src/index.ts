export { defaultDataDirectory } from './directories.ts';
export { lockDirectory } from './locks.ts';
export { startNats } from './nats.ts';
export { freePort } from './ports.ts';
export { startPostgres } from './postgres.ts';
export type { LocalServer, ServerOptions } from './server.ts';

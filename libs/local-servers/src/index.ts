export { fillOnce } from './cache.ts';
export { cacheDirectory, defaultDataDirectory } from './directories.ts';
export { lockDirectory } from './locks.ts';
export { findNats, startNats } from './nats.ts';
export { freePort } from './ports.ts';
export { startPostgres } from './postgres.ts';
export { findAll } from './programs.ts';
export type { LocalServer } from './server.ts';

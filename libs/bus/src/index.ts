export { BatchServer, Handles } from './batch-server.ts';
export { Bus } from './bus.ts';
export { connectionOptions } from './connection.ts';

export * from './messages.ts';
export * from './statement.ts';
export * from './worker-protocol.ts';

export { type AllowList, isAllowed, parseAllowList } from './addresses.ts';
export * from './client.ts';
export { type Guard, guardedConnector } from './connector.ts';

export { type AllowList, isAllowed, parseAllowList } from './addresses.ts';
export * from './client.ts';

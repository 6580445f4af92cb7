export { type AllowList, isAllowed, parseAllowList } from './addresses.ts';
export { GuardedClient, type OutboundRequest, type OutboundResponse } from './client.ts';

export {
  type AllowList,
  canonicalAddress,
  canonicalRange,
  isWithin,
  parseAllowList,
} from './addresses.ts';
export * from './client.ts';
export { type Guard, guardedConnector } from './connector.ts';
export { egressProxyIn } from './egress-proxy.ts';
export { fetchThrough } from './fetch-through.ts';
export { Link } from './link.ts';
export { LinkingClient } from './links.ts';
export * from './pem.ts';
export { TokenRefused } from './tokens.ts';
export type { Permit } from './permit.ts';

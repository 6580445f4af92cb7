export { type ArpAuditResult, verifyArpAuditChain } from './audit-chain.ts';
export { canonicalJson, encodeJson } from './encoding.ts';
export * from './identity/did.ts';
export * from './identity/did-web.ts';
export * from './identity/documents.ts';
export * from './identity/hosts.ts';
export * from './identity/keys.ts';
export * from './pairing/invitation.ts';
export * from './pairing/proposal.ts';
export type { ResolveDid, Verdict, VerifyOptions } from './pairing/signatures.ts';
export * from './pairing/terms.ts';
export * from './pairing/token.ts';
export { findUnportable, MAX_JSON_DEPTH } from './portable.ts';
export * from './scopes/catalog.ts';
export { compileScopes } from './scopes/compile.ts';
export { POLICY_SCHEMA } from './scopes/policy-schema.ts';
export * from './transports/index.ts';

export const ARP_EXTENSION_URI = 'https://arp.run/ext/arp/v1';

export { type ArpAuditResult, verifyArpAuditChain } from './audit-chain.ts';
export * from './audit-entries.ts';
export * from './cards/build-card.ts';
export * from './cards/peer-card.ts';
export * from './extension.ts';
export * from './identity/did.ts';
export * from './identity/did-web.ts';
export * from './identity/documents.ts';
export * from './identity/fingerprints.ts';
export * from './identity/hosts.ts';
export * from './identity/keys.ts';
export * from './identity/owner-changes.ts';
export * from './identity/representation.ts';
export * from './outcome.ts';
export * from './pairing/acceptance.ts';
export * from './pairing/invitation.ts';
export * from './pairing/messages.ts';
export * from './pairing/proposal.ts';
export * from './pairing/revocations.ts';
export {
  documentOf,
  ownerIn,
  type ResolveDid,
  type Verdict,
  type VerifyOptions,
  verifySignature,
  verifyTerms,
} from './pairing/signatures.ts';
export * from './pairing/terms.ts';
export * from './pairing/token.ts';
export * from './scopes/catalog.ts';
export * from './scopes/built-in.ts';
export * from './scopes/compile.ts';
export * from './scopes/import.ts';
export { parameterSchemaOf } from './scopes/parameters.ts';
export { hasPlaceholder } from './scopes/placeholders.ts';
export { POLICY_SCHEMA } from './scopes/policy-schema.ts';
export { SAMPLE_VALUE } from './scopes/template.ts';
export { inReferenceTerms } from './scopes/reference-terms.ts';
export * from './transports/index.ts';

export { CedarEngine, type CedarResult, type PolicySet } from './engine.ts';
export type { CedarRequest, Entity } from './request.ts';
export { findPolicyFault, placeOf, type PolicyFault, vetPolicies } from './vet.ts';
export type { Outline } from './outline.ts';
export type { Read } from './reads.ts';

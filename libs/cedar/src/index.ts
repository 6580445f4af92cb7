export { CedarEngine, type CedarResult, type PolicySet } from './engine.ts';
export type { CedarRequest, Entity } from './request.ts';
export { vetPolicies } from './vet.ts';

export { checkAccess } from './access.ts';
export { actionOf, callFactsOf } from './call-facts.ts';
export { decideCall, type Rules } from './decide-call.ts';
export * from './decision.ts';
export * from './inputs.ts';

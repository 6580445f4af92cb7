import { z } from 'zod';
import { type Decision, deny } from './decision.ts';

export const ProofFault = z.enum([
  'malformed',
  'bad_signature',
  'other_request',
  'other_key',
  'stale',
]);
export type ProofFault = z.infer<typeof ProofFault>;

/** Why an issuer's JWT, of a workload or of an end user, was not accepted. */
export const TokenFault = z.enum([
  'malformed',
  'unknown_issuer',
  'other_audience',
  'other_purpose',
  'other_algorithm',
  'bad_signature',
  'bound_to_key',
  'early',
  'expired',
]);
export type TokenFault = z.infer<typeof TokenFault>;

/** How a caller showed who it is, beyond holding the token. `missing` means that the terms ask. */
export const ProofFacts = z.object({
  method: z.enum(['dpop', 'envelope', 'agent_key', 'workload']),
  check: z.enum([
    'valid',
    'missing',
    'replayed',
    'no_agent',
    'unknown_key',
    ...ProofFault.options,
    ...TokenFault.options,
  ]),
  /** The public key that signed, the id of the API key, or `workload:ISSUER:SUBJECT`. */
  key: z.string().optional(),
});
export type ProofFacts = z.infer<typeof ProofFacts>;

/** Gives the denial, or nothing. A bad proof is refused even where none was needed. */
export function checkProof(proof: ProofFacts | undefined): Decision | undefined {
  if (!proof || proof.check === 'valid') return undefined;
  if (proof.check === 'missing') return deny('proof_required');
  if (proof.check === 'unknown_key') return deny('key_invalid');
  if (proof.check === 'no_agent') return deny('identity_unknown');
  if (proof.method === 'workload')
    return deny(proof.check === 'expired' ? 'workload_token_expired' : 'workload_token_invalid');
  return deny(proof.check === 'replayed' ? 'proof_replayed' : 'proof_invalid');
}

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

/** How a caller showed who it is, beyond holding the token. `missing` means that the terms ask. */
export const ProofFacts = z.object({
  method: z.enum(['dpop', 'envelope', 'agent_key']),
  check: z.enum(['valid', 'missing', 'replayed', ...ProofFault.options]),
  /** The public key that signed, or the id of the API key. */
  key: z.string().optional(),
});
export type ProofFacts = z.infer<typeof ProofFacts>;

/** Gives the denial, or nothing. A bad proof is refused even where none was needed. */
export function checkProof(proof: ProofFacts | undefined): Decision | undefined {
  if (!proof || proof.check === 'valid') return undefined;
  if (proof.check === 'missing') return deny('proof_required');
  return deny(proof.check === 'replayed' ? 'proof_replayed' : 'proof_invalid');
}

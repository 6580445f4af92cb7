import { type ProofFacts, ProofFault, TokenFault } from '@handfast/decision';
import { z } from 'zod';

const Sender = z.object({ caller: z.string(), connectionId: z.string() });
/** A signature that is good once. `request` tells a second check of one request from a replay. */
const Signed = z.object({ key: z.string(), nonce: z.string(), request: z.uuid() });

/**
 * A hosted agent's own call. `key` is its credential, as the record names it. Without a connection's
 * id, policy finds the connection or signs one.
 */
const OwnCall = Sender.partial({ connectionId: true }).extend({ key: z.string() });

const RefusedWorkload = z.object({
  method: z.literal('workload'),
  fault: z.enum([...TokenFault.options, 'no_agent']),
  key: z.string().optional(),
});

export const WorkloadProof = z.union([
  OwnCall.extend({ method: z.literal('workload') }),
  RefusedWorkload,
]);
export type WorkloadProof = z.infer<typeof WorkloadProof>;

/** What ingress has found of who sent a request, beside its token or in place of one. */
export const Proof = z.union([
  Signed.extend({ method: z.literal('dpop') }),
  Signed.extend({ method: z.literal('envelope'), ...Sender.shape }),
  OwnCall.extend({ method: z.enum(['agent_key', 'workload']) }),
  RefusedWorkload,
  z.object({ method: z.literal('agent_key'), fault: z.literal('unknown_key') }),
  z.object({ method: z.enum(['dpop', 'envelope']), fault: ProofFault }),
]);
export type Proof = z.infer<typeof Proof>;

/** What the record says of a proof in which a fault was found. */
export function factsOf({ fault, ...shown }: Extract<Proof, { fault: string }>): ProofFacts {
  return { ...shown, check: fault };
}

/** The API key with which a call was made, if it was made with one. */
export function actorOf(proof: Proof | undefined): string | null {
  return proof?.method === 'agent_key' && 'key' in proof ? proof.key : null;
}

import { ProofFault } from '@handfast/decision';
import { z } from 'zod';

const Sender = z.object({ caller: z.string(), connectionId: z.string() });
/** A signature that is good once. `request` tells a second check of one request from a replay. */
const Signed = z.object({ key: z.string(), nonce: z.string(), request: z.uuid() });

/** What ingress has found of who sent a request, beside its token or in place of one. */
export const Proof = z.union([
  Signed.extend({ method: z.literal('dpop') }),
  Signed.extend({ method: z.literal('envelope'), ...Sender.shape }),
  /**
   * A hosted agent's own call. `key` is the id of the API key that made it. Without a connection's
   * id, policy finds the connection or signs one.
   */
  Sender.partial({ connectionId: true }).extend({
    method: z.literal('agent_key'),
    key: z.string(),
  }),
  z.object({ method: z.literal('agent_key'), fault: z.literal('unknown_key') }),
  z.object({ method: z.enum(['dpop', 'envelope']), fault: ProofFault }),
]);
export type Proof = z.infer<typeof Proof>;

/** The API key with which a call was made, if it was made with one. */
export function actorOf(proof: Proof | undefined): string | null {
  return proof?.method === 'agent_key' && 'key' in proof ? proof.key : null;
}

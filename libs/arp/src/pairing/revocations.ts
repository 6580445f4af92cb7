import { canonicalJson, portable } from '@handfast/json';
import type { Signer } from '@handfast/signing';
import { z } from 'zod';
import { Did } from '../identity/did.ts';
import { KeyedSignature } from './proposal.ts';
import { refuse, type ResolveDid, type Verdict, verifySignature } from './signatures.ts';
import { Terms } from './terms.ts';

/** A `connection` has an `id`, and a `key` a `fingerprint`. Other members are signed, so they stay. */
export const Revocation = z.looseObject({
  type: z.string(),
  id: z.string().optional(),
  fingerprint: z.string().optional(),
  revoked_at: z.string(),
  reason: z.string().optional(),
});
export type Revocation = z.infer<typeof Revocation>;

export const RevocationList = portable(
  z.looseObject({
    issuer: z.string(),
    updated_at: z.string(),
    revocations: z.array(Revocation),
    signature: KeyedSignature.optional(),
  }),
);
export type RevocationList = z.infer<typeof RevocationList>;

/** Why a connection ended. ARP allows any text; only these are kept, since logs are for ever. */
export const EndReason = z
  .string()
  .regex(/^(user_requested|declined|superseded_by:conn_[\w-]{4,123})$/);

/**
 * One side's word on how it now stands on a connection. ARP has no such message. Of two notices
 * the higher `sequence` holds, so one that is replayed or late changes nothing.
 */
export const Notice = z.object({
  format: z.literal('handfast-notice-v1'),
  connection_id: Terms.shape.connection_id,
  from: Did,
  to: Did,
  state: z.enum(['active', 'suspended', 'revoked']),
  reason: EndReason.optional(),
  sequence: z.int().positive(),
});
export type Notice = z.infer<typeof Notice>;

export const SignedNotice = Notice.extend({ signature: KeyedSignature });
export type SignedNotice = z.infer<typeof SignedNotice>;

/** A caller's word that the bearer of a connection has leaked. A replay stops the same bearer. */
export const LeakNotice = Notice.pick({ connection_id: true, from: true, to: true }).extend({
  format: z.literal('handfast-leak-v1'),
});
export type LeakNotice = z.infer<typeof LeakNotice>;

export const SignedLeakNotice = LeakNotice.extend({ signature: KeyedSignature });
export type SignedLeakNotice = z.infer<typeof SignedLeakNotice>;

export async function signStatement<Statement extends Notice | LeakNotice | RevocationList>(
  statement: Statement,
  { kid, sign }: Signer,
): Promise<Statement & { signature: KeyedSignature }> {
  const value = await sign(canonicalJson(statement));
  return { ...statement, signature: { alg: 'EdDSA', kid, value } };
}

/** Whether one of `signers` signed a notice or a list. No other DID is resolved. */
export async function verifyStatement(
  { signature, ...statement }: SignedNotice | SignedLeakNotice | RevocationList,
  signers: string[],
  resolveDid: ResolveDid,
): Promise<Verdict> {
  const signer = signers.find((did) => signature?.kid.startsWith(`${did}#`));
  if (!signer) return refuse('It is signed by neither the agent nor its owner.');
  return verifySignature(signer, canonicalJson(statement), signature, resolveDid);
}

import { z } from 'zod';
import { Did } from '../identity/did.ts';
import { SignedLeakNotice, SignedNotice } from './revocations.ts';

/** In `arp.json`, this says that the pairing endpoint takes the messages below. ARP's is only a page. */
export const PAIRING_CAPABILITY = 'handfast-pairing-v1';

/** Room for the largest terms, in base64url. */
export const MAX_INVITATION_LENGTH = 96 * 1024;

/** A stranger's wish to be invited. It is unsigned, and so is only a claim. */
export const PairingRequest = z.object({
  from: z.string().trim().pipe(Did).describe('The agent that wishes to call.'),
  scopes: z.array(z.string().trim().min(1).max(128)).max(16).default([]),
  note: z.string().trim().max(1_000).default(''),
});
export type PairingRequest = z.infer<typeof PairingRequest>;

const Payload = z.string().max(MAX_INVITATION_LENGTH);

export const PairingMessage = z.discriminatedUnion('type', [
  PairingRequest.extend({
    type: z.literal('request'),
    /** The sender's owner has a new key, as its DID document will show. */
    hasNewOwnerKey: z.boolean().optional(),
  }),
  z.object({
    type: z.literal('invitation'),
    invitation: Payload,
    /** Of a renewal: the old bearer has an overlap, or has been stopped already. */
    sparesBearer: z.boolean().optional(),
  }),
  z.object({ type: z.literal('acceptance'), acceptance: Payload }),
  z.object({ type: z.literal('notice'), notice: z.union([SignedNotice, SignedLeakNotice]) }),
]);
export type PairingMessage = z.infer<typeof PairingMessage>;

export const Acknowledgement = z.object({
  acknowledged: z.literal(true),
  /** For a request: where its answer will appear. */
  statusUrl: z.string().max(2048).optional(),
  /** For a leak: the renewal that has the new bearer, if one could be offered. */
  invitation: Payload.optional(),
});
export type Acknowledgement = z.infer<typeof Acknowledgement>;

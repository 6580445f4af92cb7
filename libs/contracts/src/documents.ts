import { z } from 'zod';
import type { Contract } from './contract.ts';

export const DocumentName = z.enum([
  'agent-card.json',
  'did.json',
  'jwks.json',
  'arp-card.json',
  'arp.json',
  'representation.jwt',
  'policy-schema.json',
]);
export type DocumentName = z.infer<typeof DocumentName>;

export const GetDocument = {
  subject: 'identity.v1.document.get',
  askedBy: ['ingress', 'policy'],
  request: z.object({
    name: z.string(),
    document: DocumentName,
    /** Leaves the A2A 0.3 members out of the card, for a client that asked for 1.0. */
    withoutLegacyFields: z.boolean(),
    /** The request's `Host`. If it is one of the gateway's, the card leads calls there. */
    host: z.string().optional(),
  }),
  reply: z.object({
    body: z.string(),
    /** Of a card, in seconds since 1970. Changes in quick succession can put it ahead of the clock. */
    modified: z.number().optional(),
    /** It describes a private agent, and so is not for strangers. */
    isPrivate: z.boolean().optional(),
  }),
} satisfies Contract;

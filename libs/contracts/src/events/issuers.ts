import { z } from 'zod';
import { IssuerTerms, type KeySource } from '../issuers.ts';
import type { EventDefinitions } from './event.ts';

/** It goes up when a removed issuer's name is used again, so that no identity comes back with it. */
const generation = z.int();
const identity = z.object({ issuer: z.string(), generation, sub: z.string(), agent: z.string() });

/** The part of policy's log that is about issuers and identities. */
export const ISSUER_EVENTS = {
  /** Internal addresses stay out of the log. */
  IssuerSet: { data: IssuerTerms.extend({ generation }), content: z.custom<KeySource>() },
  IssuerRemoved: { data: z.object({ name: z.string() }) },
  /** With `asOwner`, it lasts only while the issuer gives that owner the subject. */
  IdentityAdded: {
    data: identity.extend({ agentName: z.string(), asOwner: z.string().optional() }),
  },
  IdentityRemoved: { data: identity },
} satisfies EventDefinitions;

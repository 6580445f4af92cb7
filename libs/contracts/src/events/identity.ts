import { z } from 'zod';
import { KeyScope } from '../api-keys.ts';
import { RuntimeSummary } from '../runtimes.ts';
import { SessionStart } from '../sessions.ts';
import type { EventOf } from './event.ts';

const agent = { name: z.string(), did: z.string(), runtime: RuntimeSummary.nullable() };
/** The signed card, exactly as it is served. */
const card = z.string();

export const IDENTITY_EVENTS = {
  GatewayInitialized: z.object({ publicUrl: z.string() }),
  GatewayKeyCreated: z.object({ purpose: z.string(), publicKey: z.string() }),
  ApiKeyCreated: KeyScope.extend({ id: z.string() }),
  ApiKeyRevoked: z.object({ id: z.string() }),
  SessionStarted: SessionStart,
  SessionEnded: z.object({ id: z.string() }),
  OwnerCreated: z.object({ name: z.string(), did: z.string() }),
  AgentAdded: z.object({
    ...agent,
    owner: z.object({ name: z.string(), did: z.string() }),
    publicKey: z.string(),
    cardUrl: z.string(),
    card,
  }),
  AgentKeyRotated: z.object({
    name: z.string(),
    did: z.string(),
    kid: z.string(),
    publicKey: z.string(),
    signsFrom: z.string(),
    /** When the earlier keys stop being valid. */
    retiresAt: z.string(),
  }),
  RepresentationSigned: z.object({ name: z.string(), did: z.string(), jwt: z.string() }),
  AgentRefreshed: z.object({ ...agent, cardUrl: z.string(), card }),
};

export type IdentityEvent = EventOf<typeof IDENTITY_EVENTS>;

import { z } from 'zod';
import { KeyDetails, KeyScope } from '../api-keys.ts';
import { AgentDisclosure } from '../identity.ts';
import { type A2aRuntime, type Runtime, RuntimeSummary } from '../runtimes.ts';
import { SessionStart } from '../sessions.ts';
import type { EventDefinitions, EventOf } from './event.ts';

/** A key that has neither `sealedSeed` nor `vaultKey` is held by its owner. */
export interface StoredKey {
  /** Multibase. */
  publicKey: string;
  sealedSeed?: string;
  /** `MOUNT/NAME`, of a key that was made in Vault. */
  vaultKey?: string;
}

/** The data keys, encrypted under a master key. Both are named by their ids. */
export interface WrappedKeys {
  masterKey: string;
  /** The one that seals. */
  dataKey: string;
  wrapped: string;
}

/** A runtime, and how the operator named it. Internal addresses stay out of the log. */
export interface Upstream {
  given?: string;
  credentialHeader?: string;
  runtime: Runtime;
  /** The operator's own choice, whatever the card says. */
  endpoint?: string;
  /** Where it was before, for the tasks that were begun there. */
  former?: A2aRuntime[];
}

const labels = z.record(z.string(), z.string());
const key = z.custom<StoredKey>();
const rewrap = z.object({ masterKey: z.string(), dataKey: z.string() });
const upstream = z.custom<Upstream | null>();
/** Of a key or token. That is 256 random bits, so its plain SHA-256 gives nothing away. */
const digest = z.string();
const agent = {
  name: z.string(),
  did: z.string(),
  runtime: RuntimeSummary.nullable(),
  /** `public`, if left out. */
  disclosure: AgentDisclosure.optional(),
};
/** The signed card, exactly as it is served. */
const card = z.string();

export const IDENTITY_EVENTS = {
  /** In 0.1.0 the content was a key check. A rewrap erases it, and that of each earlier rewrap. */
  GatewayInitialized: {
    data: z.object({ publicUrl: z.string() }),
    content: z.custom<WrappedKeys | string>(),
  },
  RewrapStarted: { data: rewrap, content: z.custom<WrappedKeys>() },
  RewrapFinished: { data: rewrap.extend({ secrets: z.int() }) },
  GatewayKeyCreated: {
    data: z.object({ purpose: z.string(), publicKey: z.string() }),
    content: key,
  },
  GatewayKeyRotated: {
    data: z.object({
      purpose: z.string(),
      kid: z.string(),
      publicKey: z.string(),
      signsFrom: z.string(),
      retiresAt: z.string(),
    }),
    content: key,
  },
  ApiKeyCreated: {
    data: KeyScope.extend({ id: z.string(), ...KeyDetails.shape }),
    content: digest,
  },
  ApiKeyRevoked: { data: z.object({ id: z.string() }) },
  SessionStarted: { data: SessionStart, content: z.object({ name: z.string(), digest }) },
  SessionEnded: { data: z.object({ id: z.string() }) },
  OwnerCreated: { data: z.object({ name: z.string(), did: z.string() }), content: key },
  /** `signature` is the old key's, of the change. One that is compromised gives none. */
  OwnerKeyRotated: {
    data: z.object({
      name: z.string(),
      did: z.string(),
      previous: z.string(),
      compromised: z.boolean(),
      signature: z.string().optional(),
    }),
    content: key,
  },
  /** All that the old key had signed has been signed again, offered or ended. */
  OwnerRotationFinished: { data: z.object({ name: z.string(), did: z.string() }) },
  AgentAdded: {
    data: z.object({
      ...agent,
      owner: z.object({ name: z.string(), did: z.string() }),
      labels: labels.optional(),
      publicKey: z.string(),
      cardUrl: z.string(),
      card,
    }),
    content: z.object({ key, upstream }),
  },
  AgentLabelled: { data: z.object({ name: z.string(), did: z.string(), labels }) },
  AgentKeyRotated: {
    data: z.object({
      name: z.string(),
      did: z.string(),
      kid: z.string(),
      publicKey: z.string(),
      signsFrom: z.string(),
      /** When the earlier keys stop being valid. */
      retiresAt: z.string(),
    }),
    content: key,
  },
  RepresentationSigned: { data: z.object({ name: z.string(), did: z.string(), jwt: z.string() }) },
  AgentRefreshed: {
    data: z.object({ ...agent, cardUrl: z.string(), card }),
    content: z.object({ upstream }),
  },
} satisfies EventDefinitions;

export type IdentityEvent = EventOf<typeof IDENTITY_EVENTS>;

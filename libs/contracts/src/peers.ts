import { RuntimeInterface } from '@handfast/a2a';
import { DidcommMessage } from '@handfast/arp';
import { z } from 'zod';
import { Actor, type Contract } from './contract.ts';
import { pageOf, PageRequest } from './paging.ts';
import { Access, Connection, Grant, IfEarlier } from './policy.ts';
import { Reach, ReachOptions, ReachSummary, SealedReach, Warnings } from './reach.ts';

/** A hosted agent's name, a DID, a card's or base URL, or the id of a connection. */
export const PeerReference = z.string().trim().min(1).max(2048);

/** Finding a card may take several requests. */
const CARD_TIMEOUT_MS = 60_000;

/** What a call needs from a peer's card. Of a signed card, only what the signature covers. */
export const PeerCard = z.object({
  url: z.string(),
  /** The bytes as they were fetched. */
  base64: z.string(),
  interface: RuntimeInterface,
  isDialectUnsure: z.boolean().optional(),
  credentialHeader: z.string().optional(),
  /** What its ARP extension says, if it has one. */
  arp: z.object({ pairUrl: z.string().optional(), dpop: z.boolean() }).optional(),
});
export type PeerCard = z.infer<typeof PeerCard>;

/** Its secrets are sealed under `id`. */
export const PeerReach = SealedReach.extend({ id: z.string() });
export type PeerReach = z.infer<typeof PeerReach>;

/** What was found to hold of a peer, where its card says otherwise or leaves it open. */
export const Corrections = RuntimeInterface.pick({ url: true, dialect: true }).partial();
export type Corrections = z.infer<typeof Corrections>;

/**
 * A DID's card is verified with that DID's keys. The copy may be five minutes old. Fails with
 * `not_found` if the DID's host withholds it, as a private agent's does from all but a `caller`.
 */
export const FetchPeerCard = {
  subject: 'identity.v1.peer-card.fetch',
  askedBy: ['policy'],
  request: z.union([
    z.object({
      did: z.string(),
      caller: z.object({ did: z.string(), bearer: z.string() }).optional(),
    }),
    PeerReach.extend({
      url: z.string(),
      corrections: Corrections.optional(),
      fresh: z.boolean().optional(),
    }),
  ]),
  reply: PeerCard,
  timeoutMs: CARD_TIMEOUT_MS,
} satisfies Contract;

/** Reads the card of a peer that is being added, and finds out where the peer answers. */
export const DiscoverPeer = {
  subject: 'identity.v1.peer.discover',
  askedBy: ['policy'],
  request: PeerReach.extend({
    url: z.string(),
    endpoint: z.string().optional(),
    /** Where calls have gone so far. */
    current: z.string().optional(),
  }),
  reply: z.object({ card: PeerCard, corrections: Corrections, warnings: z.array(z.string()) }),
  timeoutMs: CARD_TIMEOUT_MS,
} satisfies Contract;

/** Null when the agent's owner holds its key. */
const Signed = z.object({ jws: z.string().nullable() });

export const SignDpopProof = {
  subject: 'identity.v1.dpop.sign',
  askedBy: ['tasks'],
  request: z.object({
    did: z.string(),
    method: z.string(),
    url: z.string(),
    tokenHash: z.string(),
  }),
  reply: Signed,
} satisfies Contract;

export const SignEnvelope = {
  subject: 'identity.v1.envelope.sign',
  askedBy: ['tasks'],
  request: DidcommMessage,
  reply: Signed,
} satisfies Contract;

export const NewPeer = Grant.extend({
  url: PeerReference.describe("The peer's card, base or endpoint URL."),
  ...ReachOptions.shape,
  afresh: z.boolean().optional().describe('Make a new connection, with nothing of the last.'),
  ifEarlier: IfEarlier,
});

export const AddedPeer = Connection.extend({
  endpoint: z.string().describe('Where calls go.'),
  warnings: Warnings,
});

/** Lets a hosted agent call an agent that knows no ARP, on terms that only this gateway keeps. */
export const AddPeer = {
  subject: 'policy.v1.peer.add',
  askedBy: ['ingress'],
  request: NewPeer.extend({ agent: z.string(), actor: Actor }),
  reply: AddedPeer,
  timeoutMs: CARD_TIMEOUT_MS + 25_000,
} satisfies Contract;

/** `connectionId` and what goes with it are of the agent's latest connection to the peer. */
export const ListedPeer = Connection.pick({
  connectionId: true,
  status: true,
  expires: true,
}).extend({
  peer: z.string().describe('The DID that stands for it in connections.'),
  url: z.string(),
  endpoint: AddedPeer.shape.endpoint,
  reach: ReachSummary.extend({ credentialHeader: z.string().optional() }),
});
export type ListedPeer = z.infer<typeof ListedPeer>;

/** One whose connection is revoked is left out. */
export const ListPeers = {
  subject: 'policy.v1.peer.list',
  askedBy: ['ingress'],
  request: PageRequest.extend({ agent: z.string() }),
  reply: pageOf(ListedPeer),
} satisfies Contract;

export const PeerSettings = ReachOptions.extend({
  url: NewPeer.shape.url,
  unread: z
    .array(z.enum(['credential', 'ca', 'cert']))
    .max(3)
    .optional()
    .describe('What the peer must have, whatever its value. Leave those members out.'),
});

const PeerComparison = z.object({
  peer: z.string().describe('The DID that stands for it in connections.'),
  isSame: z.boolean().describe('Whether the agent has the peer, with these settings and secrets.'),
});

/** Secrets are never given out, so this is how to learn whether they have changed. */
export const ComparePeer = {
  subject: 'policy.v1.peer.compare',
  askedBy: ['ingress'],
  request: PeerSettings.extend({ agent: z.string() }),
  reply: PeerComparison,
} satisfies Contract;

/** The connection on which a hosted agent calls a peer. It decides nothing. */
export const FindPeer = {
  subject: 'policy.v1.peer.find',
  askedBy: ['ingress'],
  /** Given the `actor` whose call it is, a connection is signed if an agreement gives one. */
  request: z.object({ caller: z.string(), peer: PeerReference, actor: Actor.optional() }),
  reply: z.object({
    access: Access,
    /** None for a peer hosted here, or one whose card cannot be had just now. */
    card: PeerCard.optional(),
    /** None for a peer hosted here. */
    forwardHeaders: z.array(z.string()).optional(),
  }),
  timeoutMs: CARD_TIMEOUT_MS + 25_000,
} satisfies Contract;

/** Where to deliver to a peer that is not hosted here, and the secret to present. */
export const PeerRoute = Reach.extend({
  /** A task that has its endpoint does without it, if need be. */
  card: PeerCard.omit({ base64: true }).optional(),
  token: z.string().optional(),
});
export type PeerRoute = z.infer<typeof PeerRoute>;

/** The route is null if the callee is hosted here. */
export const OpenPeer = {
  subject: 'policy.v1.peer.open',
  askedBy: ['tasks'],
  /** `at` is the endpoint at which the task was begun. The peer has `refused` that connection's bearer. */
  request: Access.extend({ at: z.string().optional(), refused: z.string().optional() }),
  reply: z.object({ route: PeerRoute.nullable() }),
  timeoutMs: CARD_TIMEOUT_MS + 5_000,
} satisfies Contract;

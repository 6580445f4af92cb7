import {
  AgentCore,
  ArpaEvent,
  ArpaRecord,
  Declarations,
  DisclosureClass,
  HistoricalResolution,
  Publication,
  PublicationProjection,
  RegistrationStatus,
  StatusDocument,
  TransitionDetails,
  Viewer,
} from '@handfast/arpa';
import { z } from 'zod';
import { Actor, type Contract } from './contract.ts';
import { Name } from './identity.ts';
import { PageRequest, pageOf } from './paging.ts';

/** An agent's name, DID or registry id. */
export const AgentReference = z.string().trim().min(1).max(2048);

/** A change returns once the gate has it and every earlier allow has lapsed. */
export const ENFORCEMENT_TIMEOUT_MS = 20_000;

const viewer = Viewer;
const writer = Viewer.unwrap();
const byAgent = z.object({ agent: AgentReference, viewer });

/** RFC 3339. An unescaped `+` in a query arrives as a space. */
export const Instant = z
  .string()
  .trim()
  .toUpperCase()
  .overwrite((text) => text.replace(/^(\S{10}) /, '$1T').replace(/ (\d\d:\d\d)$/, '+$1'))
  .pipe(z.iso.datetime({ offset: true, error: 'expected a time such as 2030-01-31T09:00:00Z' }));
const atTime = byAgent.extend({ at: Instant.optional() });

export const Registration = z.object({
  agent_id: z.string(),
  did: z.string(),
  name: z.string(),
  status: RegistrationStatus,
  pruned: z
    .boolean()
    .default(false)
    .describe('Suspended by `apply --prune`, until its entry returns.'),
});
export type Registration = z.infer<typeof Registration>;

/** For services. It applies no visibility rule. */
export const GetRegistration = {
  subject: 'registry.v1.registration.get',
  askedBy: ['ingress', 'policy'],
  request: z.object({ agent: AgentReference }),
  reply: Registration,
} satisfies Contract;

export const GetStanding = {
  subject: 'registry.v1.standing.get',
  askedBy: ['ingress'],
  request: z.object({ agent: AgentReference, withBasis: z.boolean() }),
  reply: Registration.extend({
    hosted: z.boolean(),
    since: z.string(),
    ...TransitionDetails.omit({ historicalEffect: true }).shape,
    mayCall: z
      .union([z.enum(['ungranted', 'any']), z.array(z.string())])
      .describe(
        'Whom its grants let it call. While it has never had one for calls, its connections alone decide.',
      ),
  }),
} satisfies Contract;

export const FindVisibleAgent = {
  subject: 'registry.v1.agent.find',
  askedBy: ['ingress'],
  request: byAgent,
  reply: z.object({ agentId: z.string().nullable(), snapshots: z.array(z.string()) }),
} satisfies Contract;

export const ChangeStatus = {
  subject: 'registry.v1.status.change',
  askedBy: ['ingress'],
  request: TransitionDetails.extend({ agent: AgentReference, status: RegistrationStatus, writer }),
  reply: Registration,
  timeoutMs: ENFORCEMENT_TIMEOUT_MS,
} satisfies Contract;

export const PruneAgent = {
  subject: 'registry.v1.agent.prune',
  askedBy: ['ingress'],
  request: z.object({ agent: AgentReference, pruned: z.boolean(), actor: Actor }),
  reply: Registration,
  timeoutMs: ENFORCEMENT_TIMEOUT_MS,
} satisfies Contract;

export const TransferAgent = {
  subject: 'registry.v1.agent.transfer',
  askedBy: ['ingress'],
  request: z.object({
    agent: AgentReference,
    controller: z.string().trim().min(1).max(256).describe("The id of a publisher's API key."),
    novate: z.boolean().default(false).describe("Keep the agent's grants, which otherwise end."),
    actor: Actor,
  }),
  reply: Registration.extend({ controller: z.string(), revoked: z.array(z.string()) }),
  timeoutMs: ENFORCEMENT_TIMEOUT_MS,
} satisfies Contract;

const CardUri = z
  .string()
  .trim()
  .max(2048)
  .regex(
    /^https?:\/\/[\w.~:[\]-]+([/?#]([\w.~:/?#@!$&'()*+,;=-]|%[0-9a-f]{2})*)?$/i,
    'expected an http or https URL with no credentials, and with any unusual character escaped',
  )
  .refine((text) => URL.canParse(text), 'expected an http or https URL');

export const PublishRequest = Declarations.extend({
  url: CardUri,
  card: z.base64().optional().describe("The card's bytes. With them, nothing is fetched."),
  agent: AgentReference.optional(),
  disclosure: DisclosureClass.optional().describe('As the URL last had, or else public.'),
  tenant: Name.optional().describe("For tenant-specific. The publisher's own, if left out."),
  grantees: z.array(z.string().trim().min(1).max(600)).max(64).optional(),
  status: z
    .enum(['active', 'provisioned', 'pending_assurance'])
    .optional()
    .describe('What a new agent starts as.'),
  unlessListed: z
    .boolean()
    .optional()
    .describe('For an admin: refuse to make a new agent for a URL that a publisher lists.'),
});

export const PublishCard = {
  subject: 'registry.v1.publication.publish',
  askedBy: ['ingress'],
  request: PublishRequest.extend({ writer }),
  reply: PublicationProjection,
  timeoutMs: 60_000,
} satisfies Contract;

/** A publication with what its closed projection has no room for. */
export const Observation = Publication.pick({
  name: true,
  description: true,
  tenant: true,
  provenance: true,
  signature: true,
  warnings: true,
  compatibility: true,
}).extend({
  agentName: z.string().describe("A hosted agent's own name, or else the card's."),
  publication: PublicationProjection,
  endedAt: z.string().nullable(),
  /** For a current card that is fetched on a schedule. */
  lastCheck: z.object({ time: z.string(), failure: z.string().nullable() }).nullable(),
});
export type Observation = z.infer<typeof Observation>;

export const WithdrawPublication = {
  subject: 'registry.v1.publication.withdraw',
  askedBy: ['ingress'],
  request: z.object({ id: z.string().trim().max(100), writer }),
  reply: PublicationProjection,
} satisfies Contract;

const filter = z.string().max(2048).optional();
const limit = z.coerce.number().int().min(1).max(200).default(50);

export const PublicationQuery = PageRequest.extend({
  limit,
  skill: filter,
  capability: filter,
  protocolVersion: filter,
  namespace: filter,
  disclosureClass: DisclosureClass.optional(),
});
export type PublicationQuery = z.infer<typeof PublicationQuery>;

export const ListPublications = {
  subject: 'registry.v1.publication.list',
  askedBy: ['ingress'],
  request: PublicationQuery.extend({ viewer }),
  reply: pageOf(PublicationProjection),
} satisfies Contract;

export const SearchQuery = PublicationQuery.extend({
  text: z
    .string()
    .trim()
    .max(200)
    .optional()
    .describe("In the name, description, id or URI, or a skill's id, name, description or tags."),
  status: RegistrationStatus.optional(),
});

export const SearchPublications = {
  subject: 'registry.v1.publication.search',
  askedBy: ['ingress'],
  request: SearchQuery.extend({ viewer }),
  reply: pageOf(Observation),
} satisfies Contract;

/** Newest first. */
export const ListObservations = {
  subject: 'registry.v1.observation.list',
  askedBy: ['ingress'],
  request: byAgent.extend({ ...PageRequest.shape, limit }),
  reply: pageOf(Observation),
} satisfies Contract;

export const ResolveAgent = {
  subject: 'registry.v1.agent.resolve',
  askedBy: ['ingress'],
  request: atTime,
  reply: z.object({
    agent: AgentCore,
    records: z.array(ArpaRecord),
    outcome: z.enum(['active_record', 'terminal_record']),
    status: StatusDocument,
    publications: z.array(PublicationProjection),
    historical_resolution: HistoricalResolution.optional(),
    resolution_time: z.string(),
    at: z.string().nullable(),
    authoritativeness: z.enum(['authoritative', 'reconstructed']),
    projection_lag_seconds: z.number(),
  }),
} satisfies Contract;

export const GetStatus = {
  subject: 'registry.v1.status.get',
  askedBy: ['ingress'],
  request: atTime,
  reply: StatusDocument,
} satisfies Contract;

export const ResolveHistory = {
  subject: 'registry.v1.history.resolve',
  askedBy: ['ingress'],
  request: byAgent.extend({ at: Instant }),
  reply: HistoricalResolution,
} satisfies Contract;

export const ResolveAlias = {
  subject: 'registry.v1.alias.resolve',
  askedBy: ['ingress'],
  request: z.object({ alias: AgentReference, at: Instant.optional(), viewer }),
  reply: z.object({
    alias: z.string(),
    canonical_id: z.string(),
    records: z.array(ArpaRecord),
    at: z.string().nullable(),
  }),
} satisfies Contract;

export const GetRegistryRecord = {
  subject: 'registry.v1.record.get',
  askedBy: ['ingress'],
  request: z.object({ id: z.string().trim().max(600), viewer }),
  reply: ArpaRecord,
} satisfies Contract;

export const RegistryEventQuery = z.object({
  agent: AgentReference.optional(),
  after: z.coerce.number().int().min(0).default(0),
  limit: z.coerce.number().int().min(1).max(1_000).default(200),
});

export const ListRegistryEvents = {
  subject: 'registry.v1.event.list',
  askedBy: ['ingress'],
  request: RegistryEventQuery.extend({ viewer }),
  reply: z.object({ events: z.array(ArpaEvent), after: z.int() }),
} satisfies Contract;

/** For services. It applies no visibility rule. */
export const GetSnapshot = {
  subject: 'registry.v1.snapshot.get',
  askedBy: ['ingress'],
  request: z.object({ digest: z.string() }),
  reply: z.object({ base64: z.string() }),
} satisfies Contract;

export const GetVisibleSnapshot = {
  subject: 'registry.v1.snapshot.show',
  askedBy: ['ingress'],
  request: GetSnapshot.request.extend({ viewer }),
  reply: GetSnapshot.reply,
} satisfies Contract;

/**
 * Registers a peer privately, and returns once the gate knows of it. It is safe to repeat, and
 * never changes a status. An agent that this gateway hosts is left as it is.
 */
export const RegisterRemoteParty = {
  subject: 'registry.v1.remote-party.register',
  askedBy: ['policy'],
  request: z.object({
    /** What decisions call the party: its DID, or its card's URL if it knows no ARP. */
    party: z
      .string()
      .max(2048)
      .regex(/^(did:|https?:\/\/)\S+$/i),
    /** The card's bytes as they were fetched. Only a callee needs one. */
    card: z.object({ url: z.string().max(2048), base64: z.base64() }).optional(),
    actor: Actor,
  }),
  reply: Registration,
  timeoutMs: 30_000,
} satisfies Contract;

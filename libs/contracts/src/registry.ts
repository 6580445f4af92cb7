import {
  AgentCore,
  DescriptionReference,
  DisclosureClass,
  PublicationProjection,
  RegistrationStatus,
  StatusDocument,
} from '@handfast/arpa';
import { z } from 'zod';
import { Actor, type Contract } from './contract.ts';
import { PageRequest, pageOf } from './paging.ts';

/** An agent's name, DID or registry id. */
export const AgentReference = z.string().trim().min(1).max(600);

export const Registration = z.object({
  agent_id: z.string(),
  did: z.string(),
  name: z.string(),
  status: RegistrationStatus,
});
export type Registration = z.infer<typeof Registration>;

export const GetRegistration = {
  subject: 'registry.v1.registration.get',
  request: z.object({ agent: AgentReference }),
  reply: Registration,
} satisfies Contract;

export const LifecycleChange = z.enum(['suspend', 'restore', 'revoke', 'retire']);
export type LifecycleChange = z.infer<typeof LifecycleChange>;

export const ChangeRegistration = {
  subject: 'registry.v1.registration.change',
  request: z.object({ agent: AgentReference, change: LifecycleChange, actor: Actor }),
  reply: Registration,
  timeoutMs: 20_000,
} satisfies Contract;

const filter = z.string().max(2048).optional();

export const PublicationQuery = PageRequest.extend({
  limit: z.coerce.number().int().min(1).max(200).default(50),
  skill: filter,
  capability: filter,
  protocolVersion: filter,
  namespace: filter,
  disclosureClass: DisclosureClass.optional(),
});

export const ListPublications = {
  subject: 'registry.v1.publication.list',
  request: PublicationQuery,
  reply: pageOf(PublicationProjection),
} satisfies Contract;

export const ResolveAgent = {
  subject: 'registry.v1.agent.resolve',
  request: z.object({ agent: AgentReference }),
  reply: z.object({
    agent: AgentCore,
    records: z.array(z.union([AgentCore, DescriptionReference])),
    outcome: z.enum(['active_record', 'terminal_record']),
    status: StatusDocument,
    publications: z.array(PublicationProjection),
    resolution_time: z.string(),
    at: z.null(),
    authoritativeness: z.literal('authoritative'),
    projection_lag_seconds: z.number(),
  }),
} satisfies Contract;

export const GetSnapshot = {
  subject: 'registry.v1.snapshot.get',
  request: z.object({ digest: z.string() }),
  reply: z.object({ base64: z.string() }),
} satisfies Contract;

/**
 * Registers a peer privately, and returns once the gate knows of it. It is safe to repeat, and
 * never changes a status. An agent that this gateway hosts is left as it is.
 */
export const RegisterRemoteParty = {
  subject: 'registry.v1.remote-party.register',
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

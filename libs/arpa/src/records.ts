import { z } from 'zod';
import { RegistrationStatus } from './lifecycle.ts';
import { coreRecordIdOf, DisclosureClass, type Publication } from './publication.ts';

export interface RegisteredAgent {
  agentId: string;
  did: string;
  name: string;
  description: string;
  /** The owner's DID. */
  controller: string;
  status: RegistrationStatus;
  registeredAt: string;
  statusChangedAt: string;
}

const Envelope = z.object({
  record_id: z.string(),
  schema_version: z.literal('1.0.0'),
  issuer: z.string(),
  subject: z.string(),
  issued_at: z.string(),
  effective_from: z.string(),
  effective_until: z.string().nullable(),
  status: z.string(),
});

function envelopeOf(
  id: string,
  issuer: string,
  subject: string,
  time: string,
): z.infer<typeof Envelope> {
  const period = { issued_at: time, effective_from: time, effective_until: null };
  return { record_id: id, schema_version: '1.0.0', issuer, subject, ...period, status: 'active' };
}

export const AgentCore = Envelope.extend({
  record_type: z.literal('agent_core'),
  agent_id: z.string(),
  name: z.string(),
  agent_class: z.string(),
  registration_status: RegistrationStatus,
  current_version: z.string(),
  controllers: z.array(z.string()),
  accountable_entities: z.array(z.string()),
  description: z.string(),
  created_at: z.string(),
  updated_at: z.string(),
});

export function agentCoreOf(
  agent: RegisteredAgent,
  publication: Publication,
  issuer: string,
): z.infer<typeof AgentCore> {
  const { agentId, statusChangedAt } = agent;
  const updatedAt =
    publication.observedAt > statusChangedAt ? publication.observedAt : statusChangedAt;
  return {
    ...envelopeOf(coreRecordIdOf(agentId), issuer, agentId, updatedAt),
    record_type: 'agent_core',
    agent_id: agentId,
    name: agent.name,
    agent_class: 'a2a-agent',
    registration_status: agent.status,
    current_version: publication.representationVersion,
    controllers: [agent.controller],
    accountable_entities: [agent.controller],
    description: agent.description,
    created_at: agent.registeredAt,
    updated_at: updatedAt,
  };
}

export const DescriptionReference = Envelope.extend({
  record_type: z.literal('agent-description-reference'),
  uri: z.string(),
  media_type: z.string(),
  canonicalization: z.literal('raw-bytes'),
  digest_algorithm: z.literal('sha-256'),
  digest: z.string(),
  claim_class: z.literal('self_declared'),
  description_profile: z.literal('a2a-agent-card-1.0'),
  disclosure_class: DisclosureClass,
  retrieved_at: z.string(),
  representation_version: z.string(),
  protocol_versions: z.array(z.string()),
});

export function descriptionReferenceOf(
  { agentId }: RegisteredAgent,
  publication: Publication,
  issuer: string,
): z.infer<typeof DescriptionReference> {
  return {
    ...envelopeOf(publication.publicationId, issuer, agentId, publication.observedAt),
    record_type: 'agent-description-reference',
    uri: publication.agentCardUri,
    media_type: 'application/json',
    canonicalization: 'raw-bytes',
    digest_algorithm: 'sha-256',
    digest: publication.cardDigest,
    claim_class: 'self_declared',
    description_profile: 'a2a-agent-card-1.0',
    disclosure_class: publication.disclosureClass,
    retrieved_at: publication.observedAt,
    representation_version: publication.representationVersion,
    protocol_versions: publication.protocolVersions,
  };
}

import { checksumOf } from '@handfast/json';
import { z } from 'zod';
import { ArpaRecord, envelopeOf } from './envelope.ts';
import { GrantStatus, GrantTerms } from './grant.ts';
import { RegistrationStatus } from './lifecycle.ts';
import { coreRecordIdOf, namespaceOf, type Publication } from './publication.ts';
import type { RecognitionState } from './recognition.ts';

export interface RegisteredAgent {
  agentId: string;
  did: string;
  name: string;
  controller: string;
  status: RegistrationStatus;
  successor?: string;
  registeredAt: string;
  changedAt: string;
}

export const AgentCore = ArpaRecord.extend({
  agent_id: z.string(),
  name: z.string(),
  registration_status: RegistrationStatus,
  current_version: z.string(),
  controllers: z.array(z.string()),
  description: z.string(),
});
export type AgentCore = z.infer<typeof AgentCore>;

/** It describes the agent from `publication` alone, so give one that the reader may see. */
export function agentCoreOf(
  agent: RegisteredAgent,
  publication: Publication | undefined,
  issuer: string,
): AgentCore {
  const { agentId, changedAt, successor } = agent;
  const time =
    publication && publication.observedAt > changedAt ? publication.observedAt : changedAt;
  const isNamedByCard = publication && publication.provenance !== 'hosted';
  return {
    ...envelopeOf(['agent_core', coreRecordIdOf(agentId)], { issuer, subject: agentId, time }),
    agent_id: agentId,
    name: isNamedByCard ? publication.name : agent.name,
    agent_class: 'a2a-agent',
    registration_status: agent.status,
    current_version: publication?.representationVersion ?? 'unknown',
    controllers: [agent.controller],
    accountable_entities: [agent.controller],
    description: publication?.description ?? '',
    ...(successor && { lineage: { predecessors: [], successors: [successor] } }),
    created_at: agent.registeredAt,
    updated_at: time,
  };
}

export function descriptionReferenceOf(
  {
    agentId,
    publication,
    until,
  }: { agentId: string; publication: Publication; until: string | null },
  issuer: string,
): ArpaRecord {
  const { publicationId, observedAt: time, disclosureClass, tenant } = publication;
  const audience = checksumOf({ disclosure_class: disclosureClass, tenant }).replace('sha256:', '');
  return {
    ...envelopeOf(['agent-description-reference', publicationId], {
      issuer,
      subject: agentId,
      time,
    }),
    effective_until: until,
    status: until ? 'superseded' : 'active',
    uri: publication.agentCardUri,
    media_type: 'application/json',
    canonicalization: 'raw-bytes',
    digest_algorithm: 'sha-256',
    digest: publication.cardDigest,
    claim_class: 'self_declared',
    description_profile: 'a2a-agent-card-1.0',
    disclosure_class: disclosureClass,
    access_context_digest: disclosureClass === 'public' ? null : audience,
    retrieved_at: time,
    representation_version: publication.representationVersion,
    protocol_versions: publication.protocolVersions,
    provenance: publication.provenance,
    card_signature: publication.signature,
  };
}

/** An agent's DID is an alias, and owning it carries no authority. */
export function aliasRecordsOf(agent: RegisteredAgent, issuer: string): ArpaRecord[] {
  const { agentId, did, registeredAt: time } = agent;
  if (!did.startsWith('did:')) return [];
  return [
    {
      ...envelopeOf(['identifier-alias', `${agentId}#alias`], { issuer, subject: agentId, time }),
      canonical_id: agentId,
      alias: did,
      namespace: namespaceOf(agentId),
      binding_type: 'equivalent_subject',
      competence_basis: 'Hosted, paired or named by the operator of this registry.',
      alias_status: 'active',
    },
  ];
}

export const GrantRecord = ArpaRecord.extend(GrantTerms.shape).extend({ status: GrantStatus });
export type GrantRecord = z.infer<typeof GrantRecord>;

export function grantRecordOf(
  terms: GrantTerms,
  status: GrantStatus,
  registryUrl: string,
): GrantRecord {
  const endpoint = `${registryUrl}/records/${terms.record_id}`;
  return {
    record_type: 'authority_envelope',
    schema_version: '1.0.0',
    ...terms,
    status,
    revocation: { status_endpoint: endpoint, cascade: 'all_downstream' },
  };
}

export const RecognitionRecord = ArpaRecord.extend({ recognized_domain: z.string() });
export type RecognitionRecord = z.infer<typeof RecognitionRecord>;

export function recognitionRecordOf(
  { domain, state, time }: { domain: string; state: RecognitionState; time: string },
  issuer: string,
): RecognitionRecord {
  return {
    ...envelopeOf(['recognition', state.record_id], { issuer, subject: domain, time }),
    ...state,
    recognizing_domain: new URL(issuer).hostname,
    recognized_domain: domain,
    recognized_record_types: ['agent_core', 'agent-description-reference', 'authority_envelope'],
    status_handling: 'Once withdrawn or expired it denies new decisions. Earlier ones stand.',
  };
}

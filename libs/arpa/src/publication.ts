import { z } from 'zod';
import { RegistrationStatus } from './lifecycle.ts';

export const DisclosureClass = z.enum([
  'public',
  'authenticated-extended',
  'tenant-specific',
  'private',
]);

/** One observation of an agent's card. */
export const Publication = z.object({
  publicationId: z.string(),
  /** The publisher's string, unchanged. */
  agentCardUri: z.string(),
  /** SHA-256 of the card's bytes. */
  cardDigest: z.string(),
  observedAt: z.string(),
  disclosureClass: DisclosureClass,
  publisher: z.string(),
  representationVersion: z.string(),
  protocolVersions: z.array(z.string()),
  skills: z.array(z.string()),
  capabilities: z.array(z.string()),
});
export type Publication = z.infer<typeof Publication>;

/** ARPA closes this schema: no name, description or card body may be added. */
export const PublicationProjection = z.object({
  publication_id: z.string(),
  agent_id: z.string(),
  agent_card_uri: z.string(),
  card_digest: z.string(),
  snapshot_uri: z.string(),
  observed_at: z.string(),
  valid_until: z.string().nullable(),
  disclosure_class: DisclosureClass,
  lifecycle_status: RegistrationStatus,
  authority_implication: z.literal(false),
  source_record_ids: z.array(z.string()),
  publisher: z.string(),
  namespace: z.string(),
  representation_version: z.string(),
  protocol_versions: z.array(z.string()),
  skills: z.array(z.string()),
  capabilities: z.array(z.string()),
});
export type PublicationProjection = z.infer<typeof PublicationProjection>;

export function coreRecordIdOf(agentId: string): string {
  return `${agentId}#core`;
}

export function projectionOf(
  { agentId, status }: { agentId: string; status: RegistrationStatus },
  publication: Publication,
  snapshotUri: string,
): PublicationProjection {
  return {
    publication_id: publication.publicationId,
    agent_id: agentId,
    agent_card_uri: publication.agentCardUri,
    card_digest: publication.cardDigest,
    snapshot_uri: snapshotUri,
    observed_at: publication.observedAt,
    valid_until: null,
    disclosure_class: publication.disclosureClass,
    lifecycle_status: status,
    authority_implication: false,
    source_record_ids: [coreRecordIdOf(agentId), publication.publicationId],
    publisher: publication.publisher,
    namespace: agentId.split(':')[1] ?? '',
    representation_version: publication.representationVersion,
    protocol_versions: publication.protocolVersions,
    skills: publication.skills,
    capabilities: publication.capabilities,
  };
}

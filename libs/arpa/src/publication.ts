import { z } from 'zod';
import { Compatibility } from './cards/compatibility.ts';
import type { Card } from './cards/read-card.ts';
import { clip } from './cards/warnings.ts';
import { RegistrationStatus } from './lifecycle.ts';

export const DisclosureClass = z.enum([
  'public',
  'authenticated-extended',
  'tenant-specific',
  'private',
]);

/** It says who signed the bytes, and nothing about what the agent may do. */
export const SignatureOutcome = z.object({
  outcome: z.enum(['valid', 'invalid', 'unsigned', 'key_unknown']),
  kid: z.string().optional(),
});
export type SignatureOutcome = z.infer<typeof SignatureOutcome>;

/** One observation of an agent's card. */
export const Publication = z.object({
  publicationId: z.string(),
  /** The publisher's string, unchanged. */
  agentCardUri: z.string(),
  /** SHA-256 of the card's bytes. */
  cardDigest: z.string(),
  observedAt: z.string(),
  disclosureClass: DisclosureClass,
  tenant: z.string().optional(),
  /** Who else may see a private one: ids of API keys, and DIDs of hosted agents. */
  grantees: z.array(z.string()).optional(),
  publisher: z.string(),
  provenance: z.enum(['hosted', 'peer', 'fetched', 'supplied']),
  signature: SignatureOutcome,
  warnings: z.array(z.string()),
  /** Against the publication that this one replaced. */
  compatibility: Compatibility.nullable(),
  name: z.string(),
  description: z.string(),
  representationVersion: z.string().nullable(),
  protocolVersions: z.array(z.string()),
  skills: z.array(z.string()),
  capabilities: z.array(z.string()),
});
export type Publication = z.infer<typeof Publication>;

type Summarised = 'name' | 'description' | 'representationVersion' | 'warnings';
type Listed = 'protocolVersions' | 'skills' | 'capabilities';

/** What a registry lists about a card. */
export function summaryOf(card: Card): Pick<Publication, Summarised | Listed> {
  const versions = [...card.interfaces.values()].map(({ protocolVersion }) => protocolVersion);
  return {
    name: clip(card.name, 300),
    description: clip(card.description, 2_000),
    representationVersion: card.version && clip(card.version, 300),
    warnings: card.warnings,
    protocolVersions: [...new Set(versions)],
    skills: [...card.skills.keys()],
    capabilities: [...new Set([...card.flags, ...card.extensions.keys()])],
  };
}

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
  representation_version: z.string().nullable(),
  protocol_versions: z.array(z.string()),
  skills: z.array(z.string()),
  capabilities: z.array(z.string()),
});
export type PublicationProjection = z.infer<typeof PublicationProjection>;

export const coreRecordIdOf = (agentId: string): string => `${agentId}#core`;
export const namespaceOf = (agentId: string): string => agentId.split(':')[1] ?? '';

export function projectionOf(
  { agentId, status }: { agentId: string; status: RegistrationStatus },
  publication: Publication,
  registryUrl: string,
): PublicationProjection {
  return {
    publication_id: publication.publicationId,
    agent_id: agentId,
    agent_card_uri: publication.agentCardUri,
    card_digest: publication.cardDigest,
    snapshot_uri: `${registryUrl}/snapshots/${publication.cardDigest}`,
    observed_at: publication.observedAt,
    valid_until: null,
    disclosure_class: publication.disclosureClass,
    lifecycle_status: status,
    authority_implication: false,
    source_record_ids: [coreRecordIdOf(agentId), publication.publicationId],
    publisher: publication.publisher,
    namespace: namespaceOf(agentId),
    representation_version: publication.representationVersion,
    protocol_versions: publication.protocolVersions,
    skills: publication.skills,
    capabilities: publication.capabilities,
  };
}

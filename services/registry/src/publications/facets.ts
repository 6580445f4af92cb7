import { audiencesOf, namespaceOf, type Publication } from '@handfast/arpa';
import type { PublicationQuery } from '@handfast/contracts';
import { sha256 } from '@handfast/evidence';

const FILTERS = ['skill', 'capability', 'protocolVersion', 'namespace', 'disclosureClass'] as const;
type Kind = (typeof FILTERS)[number] | 'audience';

/** A fixed 128 bits, however long the publisher's text is. */
export function facetOf(kind: Kind, value: string): string {
  return sha256(`${kind} ${value}`).slice(0, 32);
}

export function facetsOf(agentId: string, publication: Publication): string[] {
  const values: Record<Kind, string[]> = {
    skill: publication.skills,
    capability: publication.capabilities,
    protocolVersion: publication.protocolVersions,
    namespace: [namespaceOf(agentId)],
    disclosureClass: [publication.disclosureClass],
    audience: audiencesOf(publication),
  };
  return Object.entries(values).flatMap(([kind, list]) =>
    list.map((value) => facetOf(kind as Kind, value)),
  );
}

export function facetsWantedBy(query: PublicationQuery): string[] {
  return FILTERS.flatMap((kind) => {
    const value = kind === 'namespace' ? query[kind]?.toLowerCase() : query[kind];
    return value === undefined ? [] : facetOf(kind, value);
  });
}

import { isObject, jsonIn, verifyCard } from '@handfast/a2a';
import {
  type DidDocument,
  documentOf,
  fingerprintsOf,
  publicKeysOf,
  ownerIn,
  type ResolveDid,
  verifyRepresentation,
} from '@handfast/arp';
import type { PartyReport } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { PartnerHost } from './host.ts';

/** What an agent publishes about itself. A did:key has only its document. */
export interface Published {
  document: DidDocument;
  baseUrl?: string;
  card?: Buffer;
  isPrivate?: boolean;
  representation?: string;
}

export async function fetchPublished(document: DidDocument, host: PartnerHost): Promise<Published> {
  const named = document.principal?.['representationVC'];
  const [card, jwt] = await Promise.all([
    host.fetch(host.urlOf('agent-card.json')),
    host.fetch(typeof named === 'string' ? named : host.urlOf('representation.jwt')),
  ]);
  // Each agent of a Handfast has a card, so one that is not served is being withheld.
  const isPrivate = !card && (await host.isHandfast());
  return { document, baseUrl: host.baseUrl, card, isPrivate, representation: jwt?.toString() };
}

function checkCard({
  card,
  document,
}: Published): Pick<PartyReport, 'card' | 'name' | 'description'> {
  const nameless = { name: null, description: null };
  if (!card) return { card: 'absent', ...nameless };
  const json = jsonIn(card);
  if (!isObject(json)) return { card: 'invalid', ...nameless };
  // A card may name a key by the relative id that its document gives it.
  const keys = publicKeysOf(document).flatMap(([id, key]) =>
    [id, id.replace(`${document.id}#`, '#')].map((kid) => [kid, key] as const),
  );
  const verdict = verifyCard(json, new Map(keys));
  if (!verdict.ok && verdict.reason !== 'no_signature') return { card: 'invalid', ...nameless };
  const textOf = (value: unknown): string | null =>
    typeof value === 'string' ? value.slice(0, 500) : null;
  return {
    card: verdict.ok ? 'verified' : 'unsigned',
    name: textOf(json['name']),
    description: textOf(json['description']),
  };
}

/** Who an agent is, and how much of that is proved. Its card is checked with its DID's keys alone. */
export async function reportOn(published: Published, resolveDid: ResolveDid): Promise<PartyReport> {
  const { document, representation: jwt } = published;
  const [agent, principal] = [document.id, ownerIn(document)];
  let representation: PartyReport['representation'] = principal === agent ? 'self' : 'absent';
  if (principal && principal !== agent && jwt !== undefined) {
    const { ok } = await verifyRepresentation(jwt, { agent, principal }, { resolveDid });
    representation = ok ? 'verified' : 'invalid';
  }
  return {
    did: agent,
    baseUrl: published.baseUrl ?? null,
    ...checkCard(published),
    ...(published.isPrivate && { isPrivate: true, name: null, description: null }),
    fingerprints: fingerprintsOf(document),
    owner: principal
      ? { did: principal, fingerprints: fingerprintsOf(await documentOf(principal, resolveDid)) }
      : null,
    representation,
  };
}

/**
 * Throws unless terms may be signed with this party. One that is to be called needs a card, though a
 * private one's can be checked only at the first call.
 */
export function assertFitToPair(party: PartyReport, role: 'caller' | 'callee'): void {
  const refuse = (fault: string): never => {
    throw new HandfastError('invitation_invalid', `${party.did} cannot be paired with: ${fault}.`);
  };
  if (party.representation === 'absent')
    refuse('it serves no representation.jwt, in which its owner vouches for it');
  if (party.representation === 'invalid')
    refuse('its representation.jwt has expired, or is not from the owner that it names');
  if (party.card === 'invalid') refuse('its card does not verify under the keys of its DID');
  if (party.card === 'absent' && role === 'callee' && !party.isPrivate) refuse('it serves no card');
}

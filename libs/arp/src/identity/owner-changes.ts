import { canonicalJson } from '@handfast/json';
import { verifyBytes } from '@handfast/signing';
import { z } from 'zod';
import type { DidDocument } from './did.ts';
import { fromMultibase } from './keys.ts';

/** A DID document tells of this many. A partner that has missed more must compare fingerprints. */
export const MAX_OWNER_CHANGES = 16;

/**
 * An owner's did:key has been replaced. In a planned change the old key signs `ownerChangeTextOf`
 * it. A key that was compromised signs nothing. ARP has no such statement.
 */
export const OwnerChange = z.object({
  from: z.string().max(128),
  to: z.string().max(128),
  signature: z.string().max(128).optional(),
});
export type OwnerChange = z.infer<typeof OwnerChange>;

export function ownerChangeTextOf({ from, to }: OwnerChange): string {
  return canonicalJson({ format: 'handfast-owner-change-v1', from, to });
}

export function isVouchedFor(change: OwnerChange): boolean {
  const key =
    change.from.startsWith('did:key:') && fromMultibase(change.from.slice('did:key:'.length));
  return (
    !!key && !!change.signature && verifyBytes(key, ownerChangeTextOf(change), change.signature)
  );
}

function changesIn({ principal }: DidDocument): OwnerChange[] {
  return (
    z.array(OwnerChange).max(MAX_OWNER_CHANGES).safeParse(principal?.['keyChanges']).data ?? []
  );
}

/** The keys that a document says its owner has had. Unproved, so they may only count against it. */
export function formerOwnersIn(document: DidDocument): string[] | undefined {
  const changes = changesIn(document);
  return changes.length > 0 ? changes.map(({ from }) => from) : undefined;
}

export type OwnerStanding = 'same' | 'vouched' | 'compromised' | 'unannounced';

/**
 * How the owner that a document names follows from one that was `known`. To be `vouched` takes both
 * the old key and the agent's host, so a thief of either alone moves no trust.
 */
export function ownerStandingIn(document: DidDocument, known: string): OwnerStanding {
  const { principal } = document;
  if (principal?.did === known) return 'same';
  const changes = changesIn(document);
  const since = changes.slice(
    Math.max(
      0,
      changes.findIndex(({ from }) => from === known),
    ),
  );
  const isChain =
    since.every(({ from }, index) => from === (since[index - 1]?.to ?? known)) &&
    since.length > 0 &&
    since.at(-1)?.to === principal?.did;
  if (!isChain) return 'unannounced';
  if (since.some(({ signature }) => signature === undefined)) return 'compromised';
  return since.every(isVouchedFor) ? 'vouched' : 'unannounced';
}

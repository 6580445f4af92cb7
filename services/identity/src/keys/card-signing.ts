import { isDeepStrictEqual } from 'node:util';
import {
  type AgentCard,
  type CardSignature,
  type LegacyCard,
  SIGNATURES_PER_KEY,
  signBothForms,
  signCard,
  withEndpointFields,
  withLegacyFields,
  withoutLegacyFields,
} from '@handfast/a2a';
import { hasCode } from '@handfast/errors';
import { decodeJson } from '@handfast/json';
import type { Sign } from '@handfast/signing';
import type { AgentKey } from './key-ring.ts';

/** A stored card, as its 1.0 content and the signatures of each key, by the key's id. */
export function partsOf(stored: string): {
  content: AgentCard;
  signatures: Map<string, CardSignature[]>;
} {
  const { signatures: all = [], ...content } = withoutLegacyFields(
    JSON.parse(stored) as LegacyCard,
  );
  const signatures = new Map<string, CardSignature[]>();
  for (const signature of all) {
    const { kid } = decodeJson(signature.protected) as { kid: string };
    signatures.set(kid, [...(signatures.get(kid) ?? []), signature]);
  }
  return { content, signatures };
}

/** The card for a client that asks for A2A 1.0. The stored one is for all others. */
export function currentFormOf(stored: string): AgentCard {
  const { content, signatures } = partsOf(stored);
  const own = [...signatures.values()].flatMap((ofKey) => ofKey.slice(-SIGNATURES_PER_KEY));
  return own.length > 0 ? { ...content, signatures: own } : content;
}

const signsBothForms = (ofKey: CardSignature[]): boolean => ofKey.length > SIGNATURES_PER_KEY;

/** Whether a stored card is as release 0.1.0 wrote or signed it. */
export function isOutdated(stored: string): boolean {
  const { security, signatures } = JSON.parse(stored) as LegacyCard;
  return signatures ? ![...partsOf(stored).signatures.values()].some(signsBothForms) : !security;
}

/** A holder who runs release 0.1.0 has signed the 1.0 card alone. */
async function signaturesBy(...signing: Parameters<typeof signCard>): Promise<CardSignature[]> {
  try {
    return await signBothForms(...signing);
  } catch (error) {
    if (!hasCode(error, 'signature_invalid')) throw error;
    return (await signCard(...signing)).signatures ?? [];
  }
}

/** Takes one of each key in turn, since verifiers read only the first few. */
function interleaved(lists: CardSignature[][]): CardSignature[] {
  return lists
    .flatMap((list) => list.map((signature, rank) => ({ signature, rank })))
    .sort((a, b) => a.rank - b.rank)
    .map(({ signature }) => signature);
}

/**
 * The card to serve, signed by each of `keys` for which there is a signer. What the holder of
 * another key signed `before` is kept for as long as the card says the same.
 */
export async function servedCardOf(
  content: AgentCard,
  { keys, jku, before }: { keys: AgentKey[]; jku: string; before?: string },
  signerOf: (key: AgentKey) => Sign | undefined,
): Promise<string> {
  const earlier = before === undefined ? undefined : partsOf(before);
  const kept = isDeepStrictEqual(earlier?.content, content) ? earlier?.signatures : undefined;
  const byKey = await Promise.all(
    keys.map(async (key) => {
      const sign = signerOf(key);
      return sign ? signaturesBy(content, { kid: key.kid, jku, sign }) : (kept?.get(key.kid) ?? []);
    }),
  );
  const signatures = interleaved(byKey);
  if (signatures.length === 0) return JSON.stringify(withLegacyFields(content));
  // Signatures of the 1.0 card alone would not survive a change to its security members.
  const formOf = byKey.some(signsBothForms) ? withLegacyFields : withEndpointFields;
  return JSON.stringify(formOf({ ...content, signatures }));
}

import { isDeepStrictEqual } from 'node:util';
import {
  type AgentCard,
  type JsonObject,
  signCard,
  withLegacyFields,
  withoutLegacyFields,
} from '@handfast/a2a';
import type { Signer } from '@handfast/arp';
import type { AgentKey } from './key-ring.ts';

type Signature = NonNullable<AgentCard['signatures']>[number];

/** A served card, as what is signed and its signatures. */
export function partsOf(served: string): { content: AgentCard; signatures: Signature[] } {
  const { signatures = [], ...content } = withoutLegacyFields(
    JSON.parse(served) as AgentCard,
  ) as JsonObject & AgentCard;
  return { content, signatures };
}

export function isBy({ kid }: AgentKey, signature: Signature): boolean {
  const header = JSON.parse(Buffer.from(signature.protected, 'base64url').toString()) as {
    kid: string;
  };
  return header.kid === kid;
}

/**
 * The card to serve, signed by each of `keys` for which there is a signer. What the holder of
 * another key signed `before` is kept for as long as the card says the same.
 */
export function servedCardOf(
  content: AgentCard,
  { keys, jku, before }: { keys: AgentKey[]; jku: string; before?: string },
  signerOf: (key: AgentKey) => Signer['sign'] | undefined,
): string {
  const earlier = before === undefined ? undefined : partsOf(before);
  const kept = earlier && isDeepStrictEqual(earlier.content, content) ? earlier.signatures : [];
  const signatures = keys.flatMap((key) => {
    const sign = signerOf(key);
    if (sign) return signCard(content, { kid: key.kid, jku, sign }).signatures ?? [];
    return kept.filter((signature) => isBy(key, signature));
  });
  return JSON.stringify(
    withLegacyFields(signatures.length > 0 ? { ...content, signatures } : content),
  );
}

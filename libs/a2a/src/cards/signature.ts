import { attach, KeyedHeader, type Signer, signJws, verifyJwsSync } from '@handfast/signing';
import { z } from 'zod';
import { isObject, type JsonObject, parseJson } from '../json.ts';
import type { AgentCard, CardSignature } from './card.ts';
import { asConvertedBack, withLegacyFields } from './legacy-card.ts';
import { arpPayloadOf, sdkPayloadOf, specPayloadOf } from './payloads.ts';

const MAX_SIGNATURES = 8;

type CardSigner = Signer & { jku: string };

function signEach(payloads: string[], { kid, jku, sign }: CardSigner): Promise<CardSignature[]> {
  return Promise.all(
    payloads.map(async (payload) => {
      const jws = await signJws({ alg: 'EdDSA', typ: 'JOSE', kid, jku }, payload, sign);
      return { protected: jws.protected, signature: jws.signature };
    }),
  );
}

/** The official SDK loses `securitySchemes` from the payload of a card that it has decoded. */
const sdkPayloadsOf = (card: AgentCard): string[] =>
  [card, { ...card, securitySchemes: undefined }].map(sdkPayloadOf);

/** How many signatures `signCard` makes. */
export const SIGNATURES_PER_KEY = 2;

export async function signCard(card: AgentCard, signer: CardSigner): Promise<AgentCard> {
  return { ...card, signatures: await signEach(sdkPayloadsOf(card), signer) };
}

/**
 * The signatures for `withLegacyFields(card)`: one for each way in which a verifier reads it, the
 * fullest first. Those of `signCard` come last, so that the 1.0 card can be had from it.
 */
export function signBothForms(card: AgentCard, signer: CardSigner): Promise<CardSignature[]> {
  const legacy = withLegacyFields(card);
  return signEach(
    [
      arpPayloadOf(legacy),
      ...sdkPayloadsOf(legacy),
      sdkPayloadOf(asConvertedBack(card)),
      ...sdkPayloadsOf(card),
    ],
    signer,
  );
}

export type CardVerdict =
  /** `covered` is the card as it was signed. Members outside it must not be trusted. */
  | { ok: true; kid: string; covered: JsonObject }
  | {
      ok: false;
      reason:
        | 'no_signature'
        | 'bad_header'
        | 'unsupported_alg'
        | 'unknown_key'
        | 'bad_signature'
        | 'undeclared_scheme';
    };

const Signature = z.object({ protected: z.string(), signature: z.string() });
/** Another algorithm has a verdict of its own. */
const Header = KeyedHeader.extend({ alg: z.string() });

/** Some of our signatures survive the removal of the schemes. This notices it. */
function requiresUndeclaredScheme({
  security,
  securityRequirements,
  securitySchemes,
}: JsonObject): boolean {
  const names = [securityRequirements ?? security]
    .flat()
    .filter(isObject)
    .flatMap((entry) => Object.keys(entry['schemes'] ?? entry));
  return names.some((name) => !isObject(securitySchemes) || !Object.hasOwn(securitySchemes, name));
}

function verifyOne(
  entry: unknown,
  payloads: string[],
  keys: ReadonlyMap<string, Uint8Array>,
): CardVerdict {
  let jws: z.infer<typeof Signature>;
  let header: z.infer<typeof Header>;
  try {
    jws = Signature.parse(entry);
    header = Header.parse(parseJson(Buffer.from(jws.protected, 'base64url')));
  } catch {
    return { ok: false, reason: 'bad_header' };
  }
  if (header.alg !== 'EdDSA') return { ok: false, reason: 'unsupported_alg' };
  const key = keys.get(header.kid);
  if (!key) return { ok: false, reason: 'unknown_key' };
  const payload = payloads.find((bytes) => verifyJwsSync(attach(jws, bytes), key));
  if (payload === undefined) return { ok: false, reason: 'bad_signature' };
  return { ok: true, kid: header.kid, covered: JSON.parse(payload) as JsonObject };
}

/** `keys`, by key id, must come from the expected DID's document. A card's own `jku` proves nothing. */
export function verifyCard(card: JsonObject, keys: ReadonlyMap<string, Uint8Array>): CardVerdict {
  const entries = [card['signatures'] ?? []].flat().slice(0, MAX_SIGNATURES);
  const payloads = [specPayloadOf, sdkPayloadOf, arpPayloadOf].flatMap((payloadOf) => {
    try {
      return payloadOf(card);
    } catch {
      return [];
    }
  });
  let first: CardVerdict | undefined;
  for (const entry of entries) {
    const verdict = verifyOne(entry, payloads, keys);
    if (verdict.ok)
      return requiresUndeclaredScheme(card) ? { ok: false, reason: 'undeclared_scheme' } : verdict;
    first ??= verdict;
  }
  return first ?? { ok: false, reason: 'no_signature' };
}

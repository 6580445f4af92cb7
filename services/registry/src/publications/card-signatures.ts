import { isObject, verifyCard } from '@handfast/a2a';
import { Did, fromMultibase, publicKeysOf, toMultibase } from '@handfast/arp';
import { type Card, domainOf, type SignatureOutcome } from '@handfast/arpa';
import { Bus } from '@handfast/bus';
import { FindHostedAgent, ResolveDid } from '@handfast/contracts';
import { decodeJson } from '@handfast/json';
import { Injectable } from '@nestjs/common';

const MAX_SIGNERS = 2;

const OUTCOMES = {
  no_signature: 'unsigned',
  unknown_key: 'key_unknown',
  unsupported_alg: 'key_unknown',
  bad_header: 'invalid',
  bad_signature: 'invalid',
  undeclared_scheme: 'invalid',
} as const;

/** The DIDs that a card's signatures name. */
function signersOf({ json }: Card): string[] {
  const dids = [json['signatures']].flat().flatMap((entry) => {
    const header =
      isObject(entry) && typeof entry['protected'] === 'string' && decodeJson(entry['protected']);
    const kid = isObject(header) && header['kid'];
    return (typeof kid === 'string' && Did.safeParse(kid.split('#')[0]).data) || [];
  });
  return [...new Set(dids)].slice(0, MAX_SIGNERS);
}

/** `known` has keys in multibase, by their ids. */
export function outcomeWith(card: Card, known: Map<string, string>): SignatureOutcome {
  const keys = new Map<string, Uint8Array>();
  for (const [kid, multibase] of known) {
    const key = fromMultibase(multibase);
    if (key) keys.set(kid, key);
  }
  const verdict = verifyCard(card.json, keys);
  return verdict.ok
    ? { outcome: 'valid', kid: verdict.kid }
    : { outcome: OUTCOMES[verdict.reason] };
}

/** Checks a card's signature with a key from a DID document. A card's own `jku` is never fetched. */
@Injectable()
export class CardSignatures {
  constructor(private readonly bus: Bus) {}

  /** Only the host that a card was `fetchedFrom` is asked for keys, so a card cannot aim a request. */
  async outcomeOf(card: Card, fetchedFrom?: string): Promise<SignatureOutcome> {
    const keys = new Map<string, string>();
    for (const did of signersOf(card)) {
      const isExpected =
        did.startsWith('did:key:') ||
        (fetchedFrom !== undefined && domainOf(did) === domainOf(fetchedFrom)) ||
        (await this.bus.call(FindHostedAgent, { did })).agent;
      if (!isExpected) continue;
      const { document } = await this.bus.call(ResolveDid, { did, fresh: true });
      for (const [kid, key] of document ? publicKeysOf(document) : [])
        if (kid.startsWith(`${did}#`)) keys.set(kid, toMultibase(key));
    }
    return outcomeWith(card, keys);
  }
}

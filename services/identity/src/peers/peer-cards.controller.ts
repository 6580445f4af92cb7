import { hash } from 'node:crypto';
import {
  type Clues,
  credentialHeaders,
  endpointAsNamed,
  linkSettingsOf,
  parseJson,
  readRuntimeCard,
  type RuntimeCard,
} from '@handfast/a2a';
import { arpParamsOf, keysFor, readCardOfDid, tokenHashOf } from '@handfast/arp';
import { Handles } from '@handfast/bus';
import {
  type Corrections,
  DiscoverPeer,
  FetchPeerCard,
  type PeerCard,
  type PeerReach,
  type Reach,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import { canonicalJson } from '@handfast/json';
import { hasSecret, openReach, RemoteClient } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { settleEndpoint } from '../agents/discovery.ts';
import { fetchCard, findCard, type FoundCard } from '../agents/find-card.ts';
import { Secrets } from '../keys/secrets.ts';
import { RemoteDocuments } from '../resolution/remote-documents.ts';
import { Signers } from '../signing/signers.ts';

type OfDid = Extract<RequestOf<typeof FetchPeerCard>, { did: string }>;

const CARD_LIFETIME_MS = 300_000;
const FAILURE_LIFETIME_MS = 1_000;

function peerCardOf(card: RuntimeCard, url: string, bytes: Buffer): PeerCard {
  const params = arpParamsOf(card);
  const pair = params?.['pair'];
  return {
    url,
    base64: bytes.toString('base64'),
    interface: card.interface,
    isDialectUnsure: card.isDialectUnsure,
    credentialHeader: card.credentialHeader,
    arp: params && {
      pairUrl: typeof pair === 'string' ? pair : undefined,
      dpop: [params['dpop']].flat().includes('EdDSA'),
    },
  };
}

const cluesOf = (url: string, reach: Reach, { cardUrl }: FoundCard, card: RuntimeCard): Clues => ({
  given: new URL(url),
  cardUrl,
  named: card.interface.url,
  hasSecret: hasSecret(reach),
});

function corrected(url: string, reach: Reach, found: FoundCard, fixes: Corrections = {}): PeerCard {
  const card = readRuntimeCard(found.json, fixes.url);
  const learnt = card.isDialectUnsure ? fixes.dialect : undefined;
  const endpoint = {
    ...card.interface,
    url: fixes.url ?? endpointAsNamed(cluesOf(url, reach, found, card)),
    dialect: learnt ?? card.interface.dialect,
  };
  const isDialectUnsure = card.isDialectUnsure && !learnt;
  return peerCardOf(
    { ...card, interface: endpoint, isDialectUnsure },
    found.cardUrl.href,
    found.bytes,
  );
}

class Cache<Value> extends LRUCache<string, Promise<Value>> {
  constructor() {
    super({ max: 500, ttl: CARD_LIFETIME_MS });
  }

  of(key: string, fresh: boolean | undefined, load: () => Promise<Value>): Promise<Value> {
    const cached = fresh ? undefined : this.get(key);
    if (cached) return cached;
    const value = load();
    this.set(key, value);
    value.catch(() => {
      this.delete(key);
      this.set(key, value, { ttl: FAILURE_LIFETIME_MS });
    });
    return value;
  }
}

/** The cards of the agents that hosted agents call. */
@Controller()
export class PeerCardsController {
  private readonly ofDids = new Cache<PeerCard>();
  private readonly atUrls = new Cache<FoundCard>();

  constructor(
    private readonly client: RemoteClient,
    private readonly documents: RemoteDocuments,
    private readonly secrets: Secrets,
    private readonly signers: Signers,
  ) {}

  @Handles(FetchPeerCard)
  async fetch(request: RequestOf<typeof FetchPeerCard>): Promise<PeerCard> {
    if ('did' in request)
      return this.ofDids.of(request.did, !!request.caller, () => this.ofDid(request));
    const { url, fresh, corrections } = request;
    const reach = await this.opened(request);
    return corrected(url, reach, await this.at(url, reach, fresh), corrections);
  }

  @Handles(DiscoverPeer)
  async discover(request: RequestOf<typeof DiscoverPeer>): Promise<ReplyOf<typeof DiscoverPeer>> {
    const { url, endpoint, current } = request;
    const reach = await this.opened(request);
    const found = await this.at(url, reach, true);
    const card = readRuntimeCard(found.json, endpoint);
    const clues = cluesOf(url, reach, found, card);
    const settled = await settleEndpoint(this.client, { ...clues, card, reach, endpoint, current });
    const { url: chosen, dialect } = settled.interface;
    const corrections = {
      url: endpoint ?? (chosen === endpointAsNamed(clues) ? undefined : chosen),
      dialect: card.isDialectUnsure && !settled.isDialectUnsure ? dialect : undefined,
    };
    return {
      card: corrected(url, reach, found, corrections),
      corrections,
      warnings: settled.warnings,
    };
  }

  private opened(reach: PeerReach): Promise<Reach> {
    return openReach(reach.id, reach, async (id, sealed) =>
      (await this.secrets.open(`credential ${id}`, sealed)).toString(),
    );
  }

  /** A card is shared only among those who show the peer the same secrets, and trust the same CA. */
  private at(url: string, reach: Reach, fresh?: boolean): Promise<FoundCard> {
    const { credential, oauth, tls } = reach;
    const key = hash('sha256', canonicalJson({ url, secret: credential?.secret, oauth, tls }));
    return this.atUrls.of(key, fresh, () =>
      findCard(this.client.linkWith(linkSettingsOf(reach)), new URL(url)),
    );
  }

  /** Only a Handfast withholds a card, and each takes a proof, which the terms may require. */
  private async credentialOf({ caller }: OfDid, url: string): Promise<Record<string, string>> {
    if (!caller) return {};
    const { did, bearer } = caller;
    const request = { method: 'GET', url, tokenHash: tokenHashOf(bearer) };
    const dpop = await this.signers.dpopProofOf(did, request);
    return dpop ? { authorization: `DPoP ${bearer}`, dpop } : credentialHeaders(bearer);
  }

  private async ofDid(request: OfDid, fresh = false): Promise<PeerCard> {
    const { did } = request;
    const { document, baseUrl, failure } = await this.documents.resolve(did, fresh);
    if (!document || !baseUrl) {
      const code = failure?.retryable ? 'upstream_unreachable' : 'upstream_invalid';
      throw new HandfastError(code, failure?.message ?? `${did} publishes no card.`);
    }
    const url = `${baseUrl}.well-known/agent-card.json`;
    const credential = await this.credentialOf(request, url);
    const { status, body } = await fetchCard(this.client.linkWith(), url, credential);
    if (status !== 200) {
      const code = status === 404 ? 'not_found' : 'upstream_invalid';
      throw new HandfastError(code, `${url} answered HTTP ${status}.`);
    }
    try {
      const keys = keysFor(document, 'assertionMethod');
      return peerCardOf(readCardOfDid(parseJson(body), { did, url, keys }), url, body);
    } catch (cause) {
      if (hasCode(cause, 'invalid_request'))
        throw new HandfastError('card_invalid', `${url} is not JSON.`, { cause });
      // The card may be signed with a key that is newer than our copy of the document.
      if (!fresh && hasCode(cause, 'card_invalid')) return this.ofDid(request, true);
      throw cause;
    }
  }
}

import {
  arpParamsOf,
  credentialHeaders,
  parseJson,
  readCardOfDid,
  type RuntimeCard,
} from '@handfast/a2a';
import { keysFor } from '@handfast/arp';
import { Handles } from '@handfast/bus';
import { FetchPeerCard, type PeerCard, type RequestOf } from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import { RemoteClient } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { discoverRuntime, fetchCard } from '../agents/discover-runtime.ts';
import { Vault } from '../keys/vault.ts';
import { RemoteDocuments } from '../resolution/remote-documents.ts';

type Request = RequestOf<typeof FetchPeerCard>;

const CARD_LIFETIME_MS = 300_000;
const FAILURE_LIFETIME_MS = 1_000;

function peerCardOf(card: RuntimeCard, url: string, bytes: Buffer): PeerCard {
  const params = arpParamsOf(card);
  const pair = params?.['pair'];
  return {
    url,
    base64: bytes.toString('base64'),
    interface: card.interface,
    credentialHeader: card.credentialHeader,
    arp: params && {
      pairUrl: typeof pair === 'string' ? pair : undefined,
      dpop: [params['dpop']].flat().includes('EdDSA'),
    },
  };
}

/** The cards of the agents that hosted agents call. */
@Controller()
export class PeerCardsController {
  private readonly cards = new LRUCache<string, Promise<PeerCard>>({
    max: 500,
    ttl: CARD_LIFETIME_MS,
  });

  constructor(
    private readonly client: RemoteClient,
    private readonly documents: RemoteDocuments,
    private readonly vault: Vault,
  ) {}

  @Handles(FetchPeerCard)
  fetch(request: Request): Promise<PeerCard> {
    const key = 'did' in request ? request.did : `${request.url} ${request.credential?.sealed}`;
    const cached = request.fresh ? undefined : this.cards.get(key);
    if (cached) return cached;
    const card = 'did' in request ? this.ofDid(request.did) : this.at(request);
    this.cards.set(key, card);
    card.catch(() => {
      this.cards.delete(key);
      this.cards.set(key, card, { ttl: FAILURE_LIFETIME_MS });
    });
    return card;
  }

  private async at({ url, credential }: Extract<Request, { url: string }>): Promise<PeerCard> {
    const secret = credential && this.vault.open(`credential ${credential.id}`, credential.sealed);
    const headers = secret ? credentialHeaders(secret.toString(), credential.header) : {};
    const found = await discoverRuntime(this.client, new URL(url), headers);
    const card = { ...found.card, interface: { ...found.card.interface, url: found.url } };
    return peerCardOf(card, found.cardUrl, found.bytes);
  }

  private async ofDid(did: string, fresh = false): Promise<PeerCard> {
    const { document, baseUrl, failure } = await this.documents.resolve(did, fresh);
    if (!document || !baseUrl) {
      const code = failure?.retryable ? 'upstream_unreachable' : 'upstream_invalid';
      throw new HandfastError(code, failure?.message ?? `${did} publishes no card.`);
    }
    const url = `${baseUrl}.well-known/agent-card.json`;
    const { status, body } = await fetchCard(this.client, url, {});
    if (status !== 200)
      throw new HandfastError('upstream_invalid', `${url} answered HTTP ${status}.`);
    try {
      const keys = keysFor(document, 'assertionMethod');
      return peerCardOf(readCardOfDid(parseJson(body), { did, url, keys }), url, body);
    } catch (cause) {
      if (hasCode(cause, 'invalid_request'))
        throw new HandfastError('card_invalid', `${url} is not JSON.`, { cause });
      // The card may be signed with a key that is newer than our copy of the document.
      if (!fresh && hasCode(cause, 'card_invalid')) return this.ofDid(did, true);
      throw cause;
    }
  }
}

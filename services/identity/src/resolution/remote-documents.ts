import { setTimeout as sleep } from 'node:timers/promises';
import { baseUrlsOf } from '@handfast/arp';
import { fetchDocument, type Resolution, unresolved } from '@handfast/outbound/partners';
import { RemoteClient, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Settings } from '../settings.ts';

const DOCUMENT_LIFETIME_MS = 60_000;
const FETCH_INTERVAL_MS = 1_000;
const MAX_CACHED = 1_000;
export const MAX_NEW_DIDS_PER_HOST_A_MINUTE = 120;

interface Fetch {
  /** May lie ahead. */
  startsAt: number;
  result: Promise<Resolution>;
  goodUntil: number;
}

/**
 * The DID documents of other hosts. Strangers choose which are asked for, so each is fetched at most
 * once a second, and a host is asked for only so many that have not resolved before.
 */
@Injectable()
export class RemoteDocuments {
  private readonly fetches = new LRUCache<string, Fetch>({ max: MAX_CACHED });
  private readonly known = new LRUCache<string, true>({ max: 10 * MAX_CACHED });
  private readonly askedByHost = new LRUCache<string, { count: number }>({
    max: MAX_CACHED,
    ttl: 60_000,
  });

  constructor(
    private readonly client: RemoteClient,
    @Inject(SETTINGS) private readonly settings: Pick<Settings, 'HANDFAST_MIRROR_SUFFIX'>,
  ) {}

  /** A `fresh` copy is one fetched after it was asked for, which may mean waiting for its turn. */
  async resolve(did: string, fresh = false): Promise<Resolution> {
    const now = performance.now();
    const last = this.fetches.get(did);
    if (last && now < (fresh ? last.startsAt : last.goodUntil)) return last.result;
    if (!this.known.get(did) && !this.mayAskHostOf(did)) {
      const limit = `${MAX_NEW_DIDS_PER_HOST_A_MINUTE} new DIDs a minute`;
      return unresolved(did, `Its host has been asked for over ${limit}.`, true);
    }
    const startsAt = Math.max(now, last ? last.startsAt + FETCH_INTERVAL_MS : now);
    const result = sleep(startsAt - now).then(async () => {
      let lifetime = FETCH_INTERVAL_MS;
      try {
        const found = await fetchDocument(this.client, did, this.settings.HANDFAST_MIRROR_SUFFIX);
        if (found.document) {
          this.known.set(did, true);
          lifetime = DOCUMENT_LIFETIME_MS;
        }
        return found;
      } finally {
        fetch.goodUntil = performance.now() + lifetime;
      }
    });
    const fetch: Fetch = { startsAt, result, goodUntil: Infinity };
    this.fetches.set(did, fetch);
    return result;
  }

  private mayAskHostOf(did: string): boolean {
    const host = baseUrlsOf(did)[0]?.hostname;
    if (!host) return true;
    const asked = this.askedByHost.get(host) ?? { count: 0 };
    if (asked.count === 0) this.askedByHost.set(host, asked);
    return ++asked.count <= MAX_NEW_DIDS_PER_HOST_A_MINUTE;
  }
}

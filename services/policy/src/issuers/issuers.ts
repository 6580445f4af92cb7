import { isDeepStrictEqual } from 'node:util';
import { batchedLookup } from '@handfast/batch';
import type { IssuedSubject, PolicyEvent } from '@handfast/contracts';
import { HandfastError, messageOf } from '@handfast/errors';
import { EventLog, PREPARED, textArray } from '@handfast/event-log';
import { LOGGER, type Logger } from '@handfast/service';
import { counter } from '@handfast/telemetry';
import { Inject, Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { issuerDecider, issuerNotFound, type StoredIssuer, streamOf } from './issuer.ts';
import type { IssuerTables } from './issuers.projection.ts';
import { KeyFetcher } from './key-fetcher.ts';
import { KeySet } from './key-set.ts';

export type LiveIssuer = StoredIssuer & { keySet: KeySet };

/** `revision` goes up whenever any issuer changes. */
interface Mapping {
  revision: number;
  agent: string | null;
}

/** The issuers in force, and whom their subjects stand for. That is read afresh for every call. */
@Injectable()
export class Issuers {
  private readonly fetches = counter('issuer_key_fetches', "Fetches of issuers' keys, by outcome.");
  private readonly lookup = batchedLookup(
    (keys) => this.loadMappings(keys),
    ({ key }) => key,
  );

  private readonly revisions = new LRUCache<number, LiveIssuer[]>({
    max: 1,
    ignoreFetchAbort: true,
    fetchMethod: async () => (this.latest = (await this.all()).map((one) => this.enliven(one))),
  });
  private latest: LiveIssuer[] = [];

  constructor(
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly db: Kysely<IssuerTables>,
    private readonly log: EventLog<PolicyEvent>,
    private readonly fetcher: KeyFetcher,
  ) {}

  async mappingOf(issued?: IssuedSubject): Promise<Mapping> {
    return (await this.lookup(issued ? `${issued.issuer} ${issued.subject}` : ''))[0] as Mapping;
  }

  /** As they are at `revision`, or later. */
  at(revision: number): Promise<LiveIssuer[]> {
    return this.revisions.forceFetch(revision);
  }

  async get(name: string): Promise<StoredIssuer> {
    const found = await this.log.load(streamOf(name), issuerDecider);
    if (!found?.inForce) throw issuerNotFound(name);
    return found;
  }

  /** By name. */
  async all(): Promise<StoredIssuer[]> {
    const rows = await this.db
      .selectFrom('issuers')
      .select('name')
      .where('in_force', '=', true)
      .orderBy('name')
      .execute();
    const loaded = rows.map(({ name }) => this.log.load(streamOf(name), issuerDecider));
    return (await Promise.all(loaded)).flatMap((one) => (one?.inForce ? one : []));
  }

  /** Keys that were fetched stay for as long as their source does. */
  private enliven(stored: StoredIssuer): LiveIssuer {
    const originOf = ({ terms, source }: StoredIssuer): unknown => [
      terms.name,
      terms.issuer,
      source,
    ];
    const known = this.latest.find((one) => isDeepStrictEqual(originOf(one), originOf(stored)));
    return { ...stored, keySet: known?.keySet ?? this.keySetOf(stored) };
  }

  private keySetOf(stored: StoredIssuer): KeySet {
    const { name: issuer } = stored.terms;
    return new KeySet(async () => {
      try {
        const jwks = await this.fetcher.keysOf(stored);
        this.fetches.add(1, { issuer, outcome: 'ok' });
        return jwks;
      } catch (error) {
        this.fetches.add(1, { issuer, outcome: 'failed' });
        // The cause may name an internal address, which is not for a caller.
        this.logger.warn({ issuer, cause: messageOf(error) }, "An issuer's keys cannot be had.");
        throw new HandfastError('unavailable', "The keys of the token's issuer cannot be had now.");
      }
    });
  }

  private async loadMappings(keys: string[]): Promise<(Mapping & { key: string })[]> {
    const { rows } = await sql<Mapping & { key: string }>`${PREPARED}
      select key, (select coalesce(max(position), 0) from issuers) as revision, (
        select agent from identities join issuers
          on name = issuer and in_force and issuers.generation = identities.generation
        where issuer = split_part(key, ' ', 1) and subject = substr(key, strpos(key, ' ') + 1)
      ) as agent
      from unnest(${textArray(keys)}) as key`.execute(this.db);
    return rows;
  }
}

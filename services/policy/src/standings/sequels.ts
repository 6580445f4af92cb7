import { isDeepStrictEqual } from 'node:util';
import { batchedLookup } from '@handfast/batch';
import type { Access } from '@handfast/contracts';
import { Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { connectionNotFound } from '../connections/connection.ts';
import { isInLine } from '../connections/lines.ts';
import type { Tables } from '../migrations.ts';
import { type Standing, Standings } from './standings.ts';

/** What has become of a connection in its line. */
interface Sequel {
  id: string;
  /** The last of its successors, or else itself. */
  newest: string;
  /** Whether its bearer may still make requests, as far as its own replacement goes. */
  isHonoured: boolean;
  /** Whether a rotation, of its bearer or a later one, has ended all that its bearer had. */
  isRetired: boolean;
}

/** Read only for a connection that has been replaced or rotated, and by the database's clock. */
@Injectable()
export class Sequels {
  private readonly lookup = batchedLookup(
    (ids) => this.load(ids),
    ({ id }) => id,
  );

  constructor(
    private readonly db: Kysely<Tables>,
    private readonly standings: Standings,
  ) {}

  /**
   * The standing on which to decide for a caller who names a connection with a sequel. That is the
   * newest of the line, unless the bearer has stopped. What `isUnderWay` only a rotation stops.
   */
  async follow(
    named: Standing,
    access: Access,
    { isUnderWay }: { isUnderWay: boolean },
  ): Promise<Standing> {
    const sequel = await this.of(access.connectionId);
    const { id, newest, isHonoured, isRetired } = sequel;
    if (named.connection && access.via && (isRetired || !(isHonoured || isUnderWay)))
      return { ...named, connection: { ...named.connection, status: 'revoked', displaced: null } };
    if (newest === id) return named;
    const next = await this.standings.read(access.callee, newest);
    // It may have been renewed or rotated again between the two reads.
    const isSettled = !next.connection?.hasSequel || isDeepStrictEqual(sequel, await this.of(id));
    return isSettled ? next : this.follow(named, access, { isUnderWay });
  }

  private async of(connectionId: string): Promise<Sequel> {
    const [sequel] = await this.lookup(connectionId);
    if (!sequel) throw connectionNotFound(connectionId);
    return sequel;
  }

  private async load(ids: string[]): Promise<Sequel[]> {
    const since = sql`from connections as later
      where ${isInLine('later', sql`coalesce(named.line, named.id)`)} and later.position >= named.position`;
    const { rows } = await sql<Sequel>`
      select id,
        coalesce((
          select successor ${since} and successor is not null order by position desc limit 1
        ), id) as newest,
        (successor is null or overlap::timestamptz > now()) is true as "isHonoured",
        exists (select ${since} and retired::timestamptz <= now()) as "isRetired"
      from connections as named where id = any(${ids})`.execute(this.db);
    return rows;
  }
}

import { batched, batchedLookup } from '@handfast/batch';
import { Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../../migrations.ts';

type Claim = Pick<Tables['contexts'], 'digest' | 'owner'>;
export type Alias = Tables['context_aliases'] & Pick<Claim, 'owner'>;

/** In one order everywhere, so that two replicas cannot deadlock. Of two with one key, the later. */
function sortedBy<Row>(rows: Row[], keyOf: (row: Row) => string): Row[] {
  const unique = [...new Map(rows.map((row) => [keyOf(row), row]))];
  return unique.sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row);
}

/** Which connection has each context id at an agent, and the ids that agents have issued. */
@Injectable()
export class ContextStore {
  constructor(private readonly db: Kysely<Tables>) {}

  /** The claim that stands, which is this one if there was none. Never cached: an issue moves it. */
  async claim(claim: Claim): Promise<Tables['contexts']> {
    const [standing] = await this.claimsOf(claim.digest);
    if (standing) return standing;
    await this.addClaim(claim);
    return this.claim(claim);
  }

  /** Gives the agent's id with its present owner. */
  readonly aliasesOf: (digest: string) => Promise<Alias[]> = batchedLookup(
    (digests) =>
      this.db
        .selectFrom('context_aliases as alias')
        .innerJoin('contexts', 'contexts.digest', 'alias.claim')
        .selectAll('alias')
        .select('owner')
        .where('alias.digest', '=', sql<string>`any(${digests})`)
        .execute(),
    ({ digest }) => digest,
  );

  /**
   * The id becomes the connection's, even if another had it: that one may only have guessed it.
   * This commit waits for no disk, since that of the agent's answer follows it in the same log.
   */
  readonly issue: (alias: Alias) => Promise<void> = batched(async (issued: Alias[]) => {
    const claims = sortedBy(issued, ({ claim }) => claim);
    const aliases = sortedBy(issued, ({ digest }) => digest);
    await sql`
      with claimed as (
        insert into contexts (digest, owner, claimed_at)
        select *, now() from unnest(
          ${claims.map(({ claim }) => claim)}::text[], ${claims.map(({ owner }) => owner)}::text[]
        )
        on conflict (digest) do update set owner = excluded.owner
      ), aliased as (
        insert into context_aliases (digest, claim, wrapped)
        select * from unnest(
          ${aliases.map(({ digest }) => digest)}::text[],
          ${aliases.map(({ claim }) => claim)}::text[],
          ${aliases.map(({ wrapped }) => wrapped)}::bytea[]
        )
        on conflict (digest) do update set claim = excluded.claim, wrapped = excluded.wrapped
      )
      select set_config('synchronous_commit', 'off', true)`.execute(this.db);
    return [];
  });

  /** The earliest of a context's running tasks, if it began before the one given. */
  async runningBefore(
    task: Pick<Tables['tasks'], 'id' | 'connection_id' | 'context_digest'>,
  ): Promise<string | undefined> {
    const { rows } = await sql<{ id: string }>`
      with running as materialized (select * from tasks where worker is not null)
      select id from running
      where connection_id = ${task.connection_id} and context_digest = ${task.context_digest}
        and id < ${task.id}
      order by id limit 1`.execute(this.db);
    return rows[0]?.id;
  }

  private readonly claimsOf = batchedLookup(
    (digests) =>
      this.db
        .selectFrom('contexts')
        .selectAll()
        .where('digest', '=', sql<string>`any(${digests})`)
        .execute(),
    ({ digest }) => digest,
  );

  private readonly addClaim = batched<Claim, void>(async (given) => {
    const claims = sortedBy(given, ({ digest }) => digest);
    await sql`
      insert into contexts (digest, owner, claimed_at)
      select *, now() from unnest(
        ${claims.map(({ digest }) => digest)}::text[], ${claims.map(({ owner }) => owner)}::text[]
      )
      on conflict do nothing`.execute(this.db);
    return [];
  });
}

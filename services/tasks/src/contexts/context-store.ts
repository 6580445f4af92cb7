import { batched, batchedLookup } from '@handfast/batch';
import { SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import type { Settings } from '../settings.ts';
import { isOfLine } from '../tasks/tasks.projection.ts';
import { grainOf } from './grain.ts';

type Claim = Pick<Tables['contexts'], 'digest' | 'owner'>;
export type Alias = Omit<Tables['context_aliases'], 'used_at'> & Pick<Claim, 'owner'>;

/** The rows that a conversation rests on, by their digests. */
export interface Use {
  claims: string[];
  aliases: string[];
}

/** In one order everywhere, so that two replicas cannot deadlock. Of two with one key, the later. */
function sortedBy<Row>(rows: Row[], keyOf: (row: Row) => string): Row[] {
  const unique = [...new Map(rows.map((row) => [keyOf(row), row]))];
  return unique.sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row);
}

/** Which connection has each context id at an agent, and the ids that agents have issued. */
@Injectable()
export class ContextStore {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly db: Kysely<Tables>,
  ) {}

  /** The claim that stands, which is this one if there was none. Never cached: an issue moves it. */
  async claim(claim: Claim): Promise<Tables['contexts']> {
    const [standing] = await this.claimsOf(claim.digest);
    if (!standing) await this.addClaim(claim);
    // Whoever uses the id keeps the claim alive, since the others' names at the agent depend on it.
    else if (this.isStale(standing)) await this.noteUse({ claims: [claim.digest], aliases: [] });
    else return standing;
    return (await this.claimsOf(claim.digest))[0] ?? this.claim(claim);
  }

  async isClaimed(digest: string): Promise<boolean> {
    return (await this.claimsOf(digest)).length > 0;
  }

  /** Gives the agent's id with its present owner. */
  async aliasOf(digest: string): Promise<Alias | undefined> {
    const [alias] = await this.aliasesOf(digest);
    if (!alias || !this.isStale(alias)) return alias;
    await this.noteUse({ claims: [alias.claim], aliases: [digest] });
    // It may have been pruned just before.
    return (await this.aliasesOf(digest))[0];
  }

  readonly noteUse: (use: Use) => Promise<void> = batched(async (uses: Use[]) => {
    const touch = (table: string, digests: string[]): Promise<unknown> =>
      sql`
        update ${sql.table(table)} set used_at = now() where digest = any(array(
          select digest from ${sql.table(table)} where digest = any(${digests}::text[])
          order by digest for update
        ))`.execute(this.db);
    await touch(
      'contexts',
      uses.flatMap(({ claims }) => claims),
    );
    await touch(
      'context_aliases',
      uses.flatMap(({ aliases }) => aliases),
    );
    return [];
  });

  private readonly aliasesOf = batchedLookup(
    (digests: string[]) =>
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
        on conflict (digest) do update set owner = excluded.owner, used_at = now()
      ), aliased as (
        insert into context_aliases (digest, claim, wrapped)
        select * from unnest(
          ${aliases.map(({ digest }) => digest)}::text[],
          ${aliases.map(({ claim }) => claim)}::text[],
          ${aliases.map(({ wrapped }) => wrapped)}::bytea[]
        )
        on conflict (digest) do update set claim = excluded.claim, wrapped = excluded.wrapped,
          used_at = now()
      )
      select set_config('synchronous_commit', 'off', true)`.execute(this.db);
    return [];
  });

  /** The earliest of a context's running tasks, if it began before the one given. */
  async runningBefore(
    task: Pick<Tables['tasks'], 'id' | 'context_digest'> & { line: string },
  ): Promise<string | undefined> {
    const { rows } = await sql<{ id: string }>`
      with running as materialized (select * from tasks where worker is not null)
      select id from running
      where ${isOfLine(task.line)} and context_digest = ${task.context_digest}
        and id < ${task.id}
      order by id limit 1`.execute(this.db);
    return rows[0]?.id;
  }

  private isStale({ used_at: usedAt }: { used_at: Date }): boolean {
    return Date.now() - usedAt.getTime() > grainOf(this.settings);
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

import { batched, batchedLookup } from '@handfast/batch';
import { PREPARED, textArray } from '@handfast/event-log';
import { SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import type { Settings } from '../settings.ts';
import { isOfLine } from '../tasks/tasks.projection.ts';
import { type Alias, sortedBy, stepsOfIssue } from './aliases.projection.ts';
import { grainOf } from './grain.ts';

type Claim = Pick<Tables['contexts'], 'digest' | 'owner'>;

/** The rows that a conversation rests on, by their digests. */
export interface Use {
  claims: string[];
  aliases: string[];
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
    const standing = await this.addClaim(claim);
    // Another replica has made it at the same moment.
    if (!standing) return this.claim(claim);
    if (!this.isStale(standing)) return standing;
    // Whoever uses the id keeps the claim alive, since the others' names at the agent depend on it.
    await this.noteUse({ claims: [claim.digest], aliases: [] });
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

  /** This commit waits for no disk, since that of the agent's answer follows it in the same log. */
  readonly issue: (alias: Alias) => Promise<void> = batched(async (issued: Alias[]) => {
    await sql`${PREPARED}
      with ${stepsOfIssue(issued)} select set_config('synchronous_commit', 'off', true)`.execute(
      this.db,
    );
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

  private readonly addClaim = batched(async (given: Claim[]) => {
    const claims = sortedBy(given.toReversed(), ({ digest }) => digest);
    const digests = textArray(claims.map(({ digest }) => digest));
    const { rows } = await sql<Tables['contexts']>`${PREPARED}
      with added as (
        insert into contexts (digest, owner, claimed_at)
        select *, now() from unnest(${digests}, ${textArray(claims.map(({ owner }) => owner))})
        on conflict do nothing returning *
      )
      select * from added
      union all select * from contexts where digest = any(${digests}::text[])`.execute(this.db);
    const standing = new Map(rows.map((row) => [row.digest, row]));
    return given.map(({ digest }) => standing.get(digest));
  });
}

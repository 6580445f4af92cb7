import { Background, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import type { Settings } from '../settings.ts';
import { TaskStore } from '../tasks/task-store.ts';
import { ContextStore } from './context-store.ts';
import { grainOf } from './grain.ts';
import { aliasDigestOf, claimDigestOf } from './ids.ts';

const ROWS_AT_ONCE = 10_000;

/** A use may be noted a grain late, and a task may stay open for a grain between sweeps. */
const GRAINS_OF_DOUBT = 2;

/** Forgets the conversations that nobody has used for `HANDFAST_CONTEXT_RETENTION`. */
@Injectable()
export class ContextPruning {
  private sweep: AsyncGenerator<void> | undefined;

  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly db: Kysely<Tables>,
    private readonly contexts: ContextStore,
    private readonly tasks: TaskStore,
    background: Background,
  ) {
    if (settings.HANDFAST_CONTEXT_RETENTION > 0)
      background.repeat('forget contexts', { everyMs: grainOf(settings) }, () => this.step());
  }

  /** A sweep goes in steps, so that it holds up no shutdown. One that fails begins again. */
  private async step(): Promise<boolean> {
    const sweep = this.sweep ?? this.sweepAll();
    this.sweep = undefined;
    if ((await sweep.next()).done) return false;
    this.sweep = sweep;
    return true;
  }

  private async *sweepAll(): AsyncGenerator<void> {
    const [now, grainMs] = [Date.now(), grainOf(this.settings)];
    const keepMs = this.settings.HANDFAST_CONTEXT_RETENTION + GRAINS_OF_DOUBT * grainMs;
    yield* this.keepUnfinished();
    // An alias is of no use without its claim, so it goes first.
    yield* this.prune('context_aliases', new Date(now - keepMs));
    yield* this.prune('contexts', new Date(now - keepMs));
  }

  /** An unfinished task uses its conversation, though its later turns look nothing up. */
  private async *keepUnfinished(): AsyncGenerator<void> {
    const { rows } = await sql<{ id: string }>`
      select id from tasks where worker is not null or waits_for is not null
        or state = 'TASK_STATE_INPUT_REQUIRED' or state = 'TASK_STATE_AUTH_REQUIRED'`.execute(
      this.db,
    );
    for (const { id } of rows) {
      const task = await this.tasks.load(id);
      if (!task || task.erased) continue;
      const { access, contextId, remote } = task;
      const ids = [contextId, ...(remote?.contextId ? [remote.contextId] : [])];
      await this.contexts.noteUse({
        claims: ids.map((one) => claimDigestOf(access, one)),
        aliases: [aliasDigestOf(access, contextId)],
      });
      yield;
    }
  }

  private async *prune(table: string, before: Date): AsyncGenerator<void> {
    for (let after: string | null = ''; after !== null; yield) {
      const { rows }: { rows: { last: string | null }[] } = await sql<{ last: string | null }>`
        with page as (
          select digest, used_at from ${sql.table(table)} where digest > ${after}
          order by digest limit ${ROWS_AT_ONCE}
        ), pruned as (
          delete from ${sql.table(table)} where digest = any(array(
            select digest from ${sql.table(table)}
            where digest = any(array(select digest from page where used_at < ${before}))
              and used_at < ${before}
            for update skip locked
          ))
        )
        select max(digest) as last from page`.execute(this.db);
      after = rows[0]?.last ?? null;
    }
  }
}

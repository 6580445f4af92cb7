import { Handles } from '@handfast/bus';
import {
  ListWatchedLogs,
  type Page,
  type RequestOf,
  UnwatchLog,
  type WatchedLog,
  WatchLog,
} from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import {
  formatKey,
  openCheckpoint,
  originHashOf,
  parseKey,
  type VerifierKey,
} from '@handfast/evidence';
import { RemoteClient } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { appendAction, lockTree } from '../records/append.ts';
import { Exchanges } from './exchanges.ts';
import { viewOfLog } from './log-status.ts';
import { gatewayNamed, prefixOf, Remote } from '../remote/remote.ts';
import { assertWithinLimit } from './tables.ts';
import { Watcher } from './watcher.ts';

/** Whose logs this gateway cosigns. */
@Controller()
export class LogsController {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly client: RemoteClient,
    private readonly exchanges: Exchanges,
    private readonly watcher: Watcher,
  ) {}

  @Handles(ListWatchedLogs)
  async list(): Promise<Page<WatchedLog>> {
    const rows = await this.db
      .selectFrom('watched_logs')
      .selectAll()
      .where('is_removed', '=', false)
      .orderBy('origin')
      .execute();
    return {
      items: rows.map((row) => viewOfLog(row, this.exchanges.intervalMs)),
      next_cursor: null,
    };
  }

  /** What was cosigned for an origin stays, whatever its key or URL: one origin has one history. */
  @Handles(WatchLog)
  async watch({ actor, ...given }: RequestOf<typeof WatchLog>): Promise<WatchedLog> {
    const verifier = parseKey(given.key);
    const [origin, key] = [verifier.name, formatKey(verifier)];
    const url = await this.locate(prefixOf(given.url, /\/checkpoint$/), verifier);
    const row = await this.db.transaction().execute(async (tx) => {
      const size = await lockTree(tx);
      const before = await tx
        .selectFrom('watched_logs')
        .selectAll()
        .where('origin', '=', origin)
        .executeTakeFirst();
      if (before?.key === key && before.url === url && !before.is_removed) return before;
      const replaced = await tx
        .updateTable('watched_logs')
        .set({ is_removed: true })
        .where('url', '=', url)
        .where('new_origin', '=', origin)
        .returning('origin')
        .executeTakeFirst();
      const wanted = { url, key, source: 'operator', is_removed: false } as const;
      const previous = before?.key === key ? before.previous_key : before?.key;
      const after = await tx
        .insertInto('watched_logs')
        .values({ ...wanted, origin, origin_hash: originHashOf(origin) })
        .onConflict((conflict) =>
          conflict
            .column('origin')
            .doUpdateSet({ ...wanted, previous_key: previous, due_at: sql`now()` }),
        )
        .returningAll()
        .executeTakeFirstOrThrow();
      await assertWithinLimit(tx, 'watched_logs');
      const data = { origin, key, replaces: replaced?.origin ?? null };
      await appendAction(tx, size, { type: 'LogWatched', data, actor });
      return after;
    });
    this.watcher.wake();
    return viewOfLog(row, this.exchanges.intervalMs);
  }

  @Handles(UnwatchLog)
  unwatch({ origin, actor }: RequestOf<typeof UnwatchLog>): Promise<WatchedLog> {
    return this.db.transaction().execute(async (tx) => {
      const size = await lockTree(tx);
      const row = await tx
        .updateTable('watched_logs')
        .set({ is_removed: true })
        .where('origin', '=', origin)
        .where('is_removed', '=', false)
        .returningAll()
        .executeTakeFirst();
      if (!row) throw new HandfastError('not_found', 'No log with that origin is watched.');
      await appendAction(tx, size, { type: 'LogUnwatched', data: { origin }, actor });
      return viewOfLog(row, this.exchanges.intervalMs);
    });
  }

  /**
   * A gateway is named by any of its URLs, and another log by its prefix. Neither need be up. New keys
   * and origins are taken only from a gateway's own host, so that is tried first.
   */
  private async locate(typed: string, key: VerifierKey): Promise<string> {
    const isBare = new URL(typed).pathname === '/';
    const own = gatewayNamed(key.name, typed);
    const given = isBare ? [`${typed}/ledger`, typed] : [typed];
    for (const prefix of new Set(own && isBare ? [`${own}/ledger`, ...given] : given)) {
      const note = await new Remote(this.client, prefix).checkpoint().catch((error: unknown) => {
        const isRefused = hasCode(error, 'address_refused') && given.includes(prefix);
        if (!(error instanceof HandfastError) || isRefused) throw error;
      });
      if (note === undefined) continue;
      openCheckpoint(note, key, `The checkpoint at ${prefix}`);
      return prefix;
    }
    return own && isBare ? `${typed}/ledger` : typed;
  }
}

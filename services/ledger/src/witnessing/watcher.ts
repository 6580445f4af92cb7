import { setTimeout as delay } from 'node:timers/promises';
import { Bus } from '@handfast/bus';
import { type LedgerAction, RaiseLedgerAlarm } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import {
  followKey,
  forkIn,
  formatKey,
  type Growth,
  isConsistent,
  opensWith,
  parseKey,
  readCheckpoint,
  signedOnlyBy,
  type TreeHead,
} from '@handfast/evidence';
import { LOGGER, type Logger, RemoteClient } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { Kysely, sql, type Updateable, type UpdateObject } from 'kysely';
import type { Tables } from '../migrations.ts';
import { appendAction, lockTree } from '../records/append.ts';
import { Cosigner, heldBy } from './cosigner.ts';
import { Exchanges } from './exchanges.ts';
import { isOwnHost, problemIn, Remote } from '../remote/remote.ts';
import type { LogRow } from './tables.ts';

/** However many submissions fail, a log's host is asked out of turn only so often. */
const PROMPT_REST_MS = 2_000;
const LONGEST_GRACE_MS = 10_000;
/** Evidence is kept for good. */
const MAX_UNSIGNED_LENGTH = 4_096;

type Successor = Pick<LogRow, 'key' | 'key_changes'>;

/** What a log's host showed. Without a `problem`, it extends what was cosigned. */
interface Sighting {
  note: string;
  problem?: string;
  fork?: Required<Growth>;
  successor?: Successor;
}

/** Asks each log's own host for its checkpoint, and holds that against what was cosigned. */
@Injectable()
export class Watcher {
  readonly wake: () => void;

  constructor(
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly db: Kysely<Tables>,
    private readonly bus: Bus,
    private readonly client: RemoteClient,
    private readonly cosigner: Cosigner,
    private readonly exchanges: Exchanges,
  ) {
    this.wake = exchanges.open<LogRow>({
      name: 'watch logs',
      table: 'watched_logs',
      key: 'origin',
      where: sql`not is_removed`,
      send: async ({ row }, stopping) => {
        if (row.owes_alarm) await this.raise(row.origin);
        await this.ask(row, stopping).catch(async (error: unknown) => {
          if (!stopping.aborted) await this.update(row, { problem: problemIn(error) });
        });
        return { againInMs: exchanges.intervalMs };
      },
    });
  }

  async prompt(origin: string): Promise<void> {
    const { numUpdatedRows } = await this.db
      .updateTable('watched_logs')
      .set({ due_at: sql`now()`, prompted_at: sql`now()` })
      .where('origin', '=', origin)
      .where('prompted_at', '<', sql<Date>`now() - ${PROMPT_REST_MS} * interval '1 millisecond'`)
      .executeTakeFirstOrThrow();
    if (numUpdatedRows > 0n) this.wake();
  }

  /** An alarm that policy cannot take now stays owed, and is raised before the log is next asked. */
  async report(log: LogRow, shown: string, fork?: Required<Growth>): Promise<void> {
    if (await this.cosigner.accuse(log, shown, fork)) await this.raise(log.origin);
  }

  /** `log` was read before the host is asked, so a checkpoint that is submitted meanwhile is no charge. */
  private async ask(log: LogRow, stopping: AbortSignal): Promise<void> {
    const host = new Remote(this.client, log.url, stopping);
    let seen = await this.look(log, host);
    if (seen.problem && !seen.fork && log.alarm === null) {
      // A log may publish a moment after it has submitted, and a restart may cut off one proof.
      await delay(Math.min(this.exchanges.intervalMs / 4, LONGEST_GRACE_MS), null, {
        signal: stopping,
      });
      seen = await this.look(log, host);
    }
    const { note, problem = null, fork, successor } = seen;
    const heard = { problem, heard_at: new Date(), new_origin: null };
    if (problem !== null) {
      await this.update(log, log.checkpoint === null ? { problem } : heard);
      return this.report({ ...log, ...successor }, note, fork);
    }
    await this.update(log, { ...heard, alarm: sql`nullif(alarm, 'behind')` });
    if (successor) {
      const data = { origin: log.origin, key: successor.key, previous: log.key };
      await this.declare(
        log,
        { ...successor, previous_key: log.key },
        { type: 'WatchedKeyChanged', data },
      );
    } else if (log.checkpoint !== null && readCheckpoint(note).size === log.size) return;
    const isUnsubmitted = log.has_submitted && log.unsubmitted_since === null;
    await this.cosigner.advance(
      { ...log, ...successor },
      note,
      isUnsubmitted ? { unsubmitted_since: new Date() } : {},
    );
  }

  private async look(log: LogRow, host: Remote): Promise<Sighting> {
    const served = await host.checkpoint();
    const shown = readCheckpoint(served);
    if (shown.origin !== log.origin) return this.noteOrigin(log, shown.origin);
    const successor = await this.successorOf(log, host, served);
    const note = signedOnlyBy(served, parseKey(successor?.key ?? log.key));
    if (note) return { ...(await this.compare(heldBy(log), note, host)), successor };
    const problem =
      'Its host serves a checkpoint that neither its key nor a declared one has signed.';
    return { note: served.slice(0, MAX_UNSIGNED_LENGTH), problem };
  }

  private async compare(held: TreeHead, note: string, host: Remote): Promise<Sighting> {
    const shown = readCheckpoint(note);
    if (shown.size < held.size)
      return {
        note,
        problem: `Its host serves ${shown.size} records, and ${held.size} were cosigned.`,
      };
    const growth = await host.growth(held.size, shown.size).catch((error: unknown) => {
      problemIn(error);
      return { proof: [] };
    });
    const fork = forkIn(held, shown, growth);
    if (fork)
      return {
        note,
        fork,
        problem: `It has signed two histories of its first ${held.size} records.`,
      };
    if (isConsistent(held, shown, growth.proof)) return { note };
    return {
      note,
      problem: `Its host does not prove that it extends the ${held.size} records that were cosigned.`,
    };
  }

  /** A new origin gives up a history, which only this gateway's operator may accept. */
  private async noteOrigin(log: LogRow, origin: string): Promise<never> {
    if (!isOwnHost(log.url, origin))
      throw new HandfastError('upstream_invalid', "Its host serves another log's checkpoint.");
    if (log.new_origin === null)
      await this.declare(
        log,
        { new_origin: origin },
        { type: 'WatchedOriginChanged', data: { origin: log.origin, newOrigin: origin } },
      );
    else await this.update(log, { new_origin: origin });
    throw new HandfastError(
      'upstream_invalid',
      'Its host has declared a new origin, which `handfast witness watch` accepts.',
    );
  }

  /** The key that has signed `served`, if the one that is held has vouched for it. */
  private async successorOf(
    log: LogRow,
    host: Remote,
    served: string,
  ): Promise<Successor | undefined> {
    const held = parseKey(log.key);
    if (opensWith(served, held) || !isOwnHost(log.url, log.origin)) return undefined;
    const declarations = await host.keyChanges();
    const { key } = followKey(held, declarations);
    return opensWith(served, key) ? { key: formatKey(key), key_changes: declarations } : undefined;
  }

  private async declare(
    log: LogRow,
    changes: Updateable<Tables['watched_logs']>,
    action: LedgerAction,
  ): Promise<void> {
    const { origin } = log;
    await this.db.transaction().execute(async (tx) => {
      const size = await lockTree(tx);
      const { numUpdatedRows } = await tx
        .updateTable('watched_logs')
        .set(changes)
        .where('origin', '=', origin)
        .where('key', '=', log.key)
        .where('new_origin', 'is not distinct from', log.new_origin)
        .executeTakeFirstOrThrow();
      if (numUpdatedRows > 0n) await appendAction(tx, size, { ...action, actor: null });
    });
  }

  private async raise(origin: string): Promise<void> {
    const { evidence } = await this.db
      .selectFrom('watched_logs')
      .select('evidence')
      .where('origin', '=', origin)
      .executeTakeFirstOrThrow();
    if (!evidence) return;
    const { status } = evidence;
    await this.bus.call(RaiseLedgerAlarm, { origin, status, evidence });
    this.logger.error({ origin, status }, 'A witnessed log does not extend what was cosigned.');
    await this.db
      .updateTable('watched_logs')
      .set({ owes_alarm: false })
      .where('origin', '=', origin)
      .where(sql`evidence ->> 'status'`, '=', status)
      .execute();
  }

  private async update(
    { origin }: LogRow,
    changes: UpdateObject<Tables, 'watched_logs'>,
  ): Promise<void> {
    await this.db.updateTable('watched_logs').set(changes).where('origin', '=', origin).execute();
  }
}

import { Bus, Handles } from '@handfast/bus';
import {
  FindKeptDecisions,
  FindLastingTasks,
  GetArchivedPositions,
  GetNeeded,
  type PolicyEvent,
  RemoveDecisions,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import {
  type BareEvent,
  batchOf,
  type Database,
  EventLog,
  KeyHolders,
  moveStart,
  type OldStream,
  oldStreams,
  remainingPositions,
  remainingStreams,
  removeStreams,
  removingArchived,
} from '@handfast/event-log';
import { Controller } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { Erasures } from '../evidence/erasures.ts';
import { type HoldTables, readHeld } from '../evidence/legal-holds.ts';
import { keepTotals } from '../obligations/archived-usage.ts';
import { streamOf } from '../records/decision-records.ts';
import { MAX_REPEAT_WINDOW_MS } from '../settings.ts';
import { countedSince, oldestAwaited, standingApprovals } from './needs.ts';

type Stream = OldStream<PolicyEvent>;
type Decided = BareEvent<Extract<PolicyEvent, { type: 'CallDecided' }>>;

const EVENTS_AT_ONCE = 500;

/** The streams of calls. All others say what is in force, and stay. */
const OF_CALLS = {
  limit: EVENTS_AT_ONCE,
  kinds: ['decision', 'refusals', 'erasure'],
  types: ['CallDecided', 'RefusalsCounted', 'InputsErased'] satisfies PolicyEvent['type'][],
};

/** The projections that have a row for an event of a call, under its position. */
const BY_POSITION = ['approvals', 'notifications', 'expiring_messages', 'observed_calls'];

const decisionsIn = (streams: Stream[]): Decided[] =>
  streams.flatMap(({ events }) => events.filter((event) => event.type === 'CallDecided'));

@Controller()
export class ArchiveController {
  private readonly keyHolders: KeyHolders;

  constructor(
    private readonly db: Kysely<HoldTables>,
    private readonly log: EventLog<PolicyEvent>,
    private readonly erasures: Erasures,
    private readonly bus: Bus,
  ) {
    this.keyHolders = new KeyHolders(db);
  }

  @Handles(GetNeeded)
  async needed(): Promise<ReplyOf<typeof GetNeeded>> {
    return {
      countedSince: await countedSince(this.db),
      awaited: await oldestAwaited(this.db),
      held: await readHeld(this.db),
    };
  }

  @Handles(FindKeptDecisions)
  async kept({ ids }: RequestOf<typeof FindKeptDecisions>): Promise<{ ids: string[] }> {
    const streams = new Set(await remainingStreams(this.db, ids.map(streamOf)));
    return { ids: ids.filter((id) => streams.has(streamOf(id))) };
  }

  /** Only the ledger's own word says how far the log has been archived. */
  @Handles(RemoveDecisions)
  async remove({
    after,
    actor,
  }: RequestOf<typeof RemoveDecisions>): Promise<ReplyOf<typeof RemoveDecisions>> {
    await moveStart(this.db, (await this.bus.call(GetArchivedPositions, {})).policy);
    const { streams, next } = await oldStreams(this.db, this.log, { ...OF_CALLS, after });
    const inUse = await this.inUse(decisionsIn(streams));
    const free = streams.filter(({ stream, isOver }) => isOver && !inUse.has(stream));
    const batch = batchOf(free);
    const { removed, gone } = await removingArchived(this.db, (tx) => this.removeIn(tx, batch));
    if (batch.length < free.length && removed > 0) return { removed, kept: 0, next: after };

    // An erasure finds inputs through their records, so none may stay behind those.
    const kept = decisionsIn(streams.filter((stream) => !gone.includes(stream))).filter(
      ({ position }) => position > after,
    );
    await this.erasures.remove(
      kept.map(({ position, data }) => ({ position, connectionId: data.connectionId })),
      { actor },
    );
    return { removed, kept: kept.length, next };
  }

  /** The streams of those that a repeated message, a later call or their own task may yet ask for. */
  private async inUse(decisions: Decided[]): Promise<Set<string>> {
    if (decisions.length === 0) return new Set();
    // The search for keys is slow, so it is only for decisions that can have one.
    const recent = decisions.filter(
      ({ time }) => Date.parse(time) + 2 * MAX_REPEAT_WINDOW_MS > Date.now(),
    );
    const keyed = await this.keyHolders.among(recent.map(({ position }) => position));
    const approved = await standingApprovals(
      this.db,
      decisions.map(({ id }) => id),
    );
    const { ids: lasting } = await this.bus.call(FindLastingTasks, {
      ids: decisions.flatMap(({ data }) => data.taskId ?? []),
    });
    const used = decisions.filter(
      ({ id, position, data }) =>
        keyed.includes(position) || approved.includes(id) || lasting.includes(data.taskId ?? ''),
    );
    return new Set(used.map(({ stream }) => stream));
  }

  /** Placing a hold waits for this transaction, so nothing of a hold that has returned goes. */
  private async removeIn(
    tx: Database<HoldTables>,
    streams: Stream[],
  ): Promise<{ removed: number; gone: Stream[] }> {
    const { everything, connections } = await readHeld(tx);
    const isHeld = ({ data }: BareEvent<PolicyEvent>): boolean =>
      everything || ('connectionId' in data && connections.includes(data.connectionId ?? ''));
    const erasedBy = ({ events }: Stream): number[] =>
      events.flatMap(({ type, data }) => (type === 'InputsErased' ? data.positions : []));
    const unheld = streams.filter(({ events }) => !events.some(isHeld));

    // A rebuild needs the erasure of a decision for as long as it has the decision.
    const remaining = new Set(await remainingPositions(tx, unheld.flatMap(erasedBy)));
    for (const { position } of decisionsIn(unheld)) remaining.delete(position);
    const gone = unheld.filter((stream) => !erasedBy(stream).some((at) => remaining.has(at)));

    await keepTotals(tx, decisionsIn(gone));
    const positions = await removeStreams(
      tx,
      gone.map(({ stream }) => stream),
    );
    for (const table of BY_POSITION)
      await sql`delete from ${sql.id(table)} where position = any(${positions}::bigint[])`.execute(
        tx,
      );
    return { removed: positions.length, gone };
  }
}

import type { EraseInputs, PolicyEvent, RequestOf } from '@handfast/contracts';
import { type Database, eraseContent, EventLog, lockLog, newId } from '@handfast/event-log';
import { ofUser } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { Kysely } from 'kysely';
import { patienceOf } from './exports-under-way.ts';
import { type HoldTables, readHeld } from './legal-holds.ts';

type Scope = Omit<RequestOf<typeof EraseInputs>, 'actor'>;

export interface Erasable {
  position: number;
  connectionId: string | null;
  /** How late it is, where nobody has asked for the erasure. */
  overdueMs?: number;
}

export interface Found extends Erasable {
  id: string;
  time: string;
}

interface Cause {
  taskId?: string;
  actor?: string;
  only?: 'message';
}

/** Decisions wait while one batch is deleted. */
export const BATCH_SIZE = 1_000;

/** Every erasure of decisions' inputs goes through here, so none passes a hold or goes unrecorded. */
@Injectable()
export class Erasures {
  constructor(
    private readonly db: Kysely<HoldTables>,
    private readonly log: EventLog<PolicyEvent>,
  ) {}

  /** One batch of the inputs in a scope. `next` is the `after` of the next, if there is one. */
  async find(scope: Scope): Promise<{ found: Found[]; next: number | null }> {
    const { connectionId, before, after, positions, whose = {} } = scope;
    const batch = await this.log.erasable(after, BATCH_SIZE, positions);
    const old = batch.filter(({ time }) => !before || Date.parse(time) < Date.parse(before));
    // The content of an event that is not about a call is a secret or a reason.
    const found = old.flatMap(({ type, data, id, position, time }) =>
      type === 'CallDecided' &&
      (connectionId ?? data.connectionId) === data.connectionId &&
      (whose.taskId ?? data.taskId) === data.taskId
        ? { id, position, time, connectionId: data.connectionId }
        : [],
    );
    // Time never runs backwards in a log.
    return {
      found: await ofUser(this.log, found, whose.user),
      next: old[BATCH_SIZE - 1]?.position ?? null,
    };
  }

  remove(wanted: Erasable[], cause: Cause = {}): Promise<number> {
    return this.commit(wanted, cause, eraseContent);
  }

  /** Content goes in the commit that records its going, so neither is ever seen without the other. */
  async commit<Row extends Erasable>(
    wanted: Row[],
    { taskId, actor, only }: Cause,
    erase: (tx: Database, free: Row[]) => Promise<{ position: number }[]>,
  ): Promise<number> {
    if (wanted.length === 0) return 0;
    const erased = await this.db.transaction().execute(async (tx) => {
      // Placing a hold takes this lock too, so a hold that has returned is seen here.
      await lockLog(tx);
      const [held, patienceMs] = [await readHeld(tx), await patienceOf(tx)];
      const free = wanted.filter(
        ({ connectionId, overdueMs = Infinity }) =>
          !held.everything &&
          !held.connections.includes(connectionId ?? '') &&
          overdueMs >= patienceMs,
      );
      const gone = new Set((await erase(tx, free)).map(({ position }) => position));

      // One record on each connection's chain, so that its export accounts for its own gaps.
      const byConnection = new Map<string | null, number[]>();
      for (const { connectionId, position } of free.filter((row) => gone.has(row.position))) {
        if (!byConnection.get(connectionId)?.push(position))
          byConnection.set(connectionId, [position]);
      }
      const events = [...byConnection].map(([connectionId, positions]): PolicyEvent => ({
        type: 'InputsErased',
        data: { connectionId, taskId: taskId ?? null, positions, only },
      }));
      await this.log.append(`erasure:${newId()}`, 0, events, { actor, tx });
      return gone.size;
    });
    this.log.announce();
    return erased;
  }
}

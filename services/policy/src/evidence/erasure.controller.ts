import { Handles } from '@handfast/bus';
import { EraseInputs, type PolicyEvent, type ReplyOf, type RequestOf } from '@handfast/contracts';
import { EventLog, newId } from '@handfast/event-log';
import { Controller } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { type HoldTables, readHeld } from './legal-holds.ts';

type Request = RequestOf<typeof EraseInputs>;

interface Candidate {
  position: number;
  connectionId: string | null;
  /** Whether the event is about a call. The content of any other is a secret or a reason. */
  isOfCall: boolean;
  isOld: boolean;
}

/** Decisions wait while one batch is deleted. */
const BATCH_SIZE = 1_000;

@Controller()
export class ErasureController {
  constructor(
    private readonly db: Kysely<HoldTables>,
    private readonly log: EventLog<PolicyEvent>,
  ) {}

  @Handles(EraseInputs)
  async erase(request: Request): Promise<ReplyOf<typeof EraseInputs>> {
    const { connectionId, before = null, after, positions } = request;
    const among = positions ? sql`and position = any(${positions}::bigint[])` : sql``;
    const { rows } = await sql<Candidate>`
      select position, data ->> 'connectionId' as "connectionId",
        data -> 'taskId' is not null as "isOfCall",
        time < coalesce(${before}::timestamptz, 'infinity') as "isOld"
      from (
        select position from contents where position > ${after} ${among}
        order by position limit ${BATCH_SIZE}
      ) as batch, lateral (
        select data, time from events where position = batch.position offset 0
      ) as event
      order by position`.execute(this.db);
    const wanted = rows.filter(
      (row) => row.isOfCall && row.isOld && (connectionId ?? row.connectionId) === row.connectionId,
    );
    // Time never runs backwards in a log.
    const last = rows[BATCH_SIZE - 1];
    return {
      erased: wanted.length > 0 ? await this.remove(wanted, request) : 0,
      next: last?.isOld ? last.position : null,
    };
  }

  /** Content goes in the commit that records its going, so neither is ever seen without the other. */
  private async remove(wanted: Candidate[], { taskId, actor }: Request): Promise<number> {
    const erased = await this.db.transaction().execute(async (tx) => {
      // Placing a hold takes this row too, so a hold that has returned is seen here.
      await sql`select from log_head for update`.execute(tx);
      const held = await readHeld(tx);
      const free = wanted.filter(
        ({ connectionId }) => !held.everything && !held.connections.includes(connectionId ?? ''),
      );
      const { rows } = await sql<{ position: number }>`
        delete from contents where position = any(${free.map(({ position }) => position)}::bigint[])
        returning position`.execute(tx);
      const gone = new Set(rows.map(({ position }) => position));

      // One record on each connection's chain, so that its export accounts for its own gaps.
      const byConnection = new Map<string | null, number[]>();
      for (const { connectionId, position } of free.filter((row) => gone.has(row.position))) {
        if (!byConnection.get(connectionId)?.push(position))
          byConnection.set(connectionId, [position]);
      }
      const events = [...byConnection].map(([connectionId, positions]): PolicyEvent => ({
        type: 'InputsErased',
        data: { connectionId, taskId: taskId ?? null, positions },
      }));
      await this.log.append(`erasure:${newId()}`, 0, events, { actor, tx });
      return gone.size;
    });
    this.log.announce();
    return erased;
  }
}

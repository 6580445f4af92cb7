import type { DecisionContent } from '@handfast/contracts';
import { textArray } from '@handfast/event-log';
import { Background, Halt, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Settings } from '../settings.ts';
import { BATCH_SIZE, type Erasable, Erasures, isAwaited } from './erasures.ts';
import { patienceOf } from './exports-under-way.ts';

/** Each sweep that erases anything adds a record for each connection. */
const SWEEP_EVERY_MS = 600_000;
const MAX_BATCH_BYTES = 8 * 2 ** 20;

/** Cedar's errors can quote the message, and what was asserted comes from it. */
function withoutMessage(body: string): string {
  const {
    call: _call,
    asserted: _asserted,
    ...inputs
  } = (JSON.parse(body) as DecisionContent).inputs;
  return JSON.stringify({ inputs, errors: [], messageErased: true } satisfies DecisionContent);
}

/** Erases what decisions have kept for long enough. It waits in a halt, since holds may be lost. */
@Injectable()
export class Retention {
  /** How far the present sweep of old inputs has come. */
  private after = 0;

  constructor(
    @Inject(SETTINGS) { HANDFAST_INPUT_RETENTION: keepMs }: Settings,
    private readonly db: Kysely<unknown>,
    private readonly erasures: Erasures,
    private readonly halt: Halt,
    background: Background,
  ) {
    background.repeat('erase messages under delete_after', { everyMs: 1_000 }, () =>
      this.eraseMessages(),
    );
    const everyMs = Math.max(100, Math.min(SWEEP_EVERY_MS, keepMs / 4));
    if (keepMs > 0) background.repeat('erase old inputs', { everyMs }, () => this.eraseOld(keepMs));
  }

  private async eraseOld(keepMs: number): Promise<boolean> {
    await this.halt.assertLifted();
    const before = new Date(Date.now() - keepMs);
    const { found, next } = await this.erasures.find({
      before: before.toISOString(),
      after: this.after,
    });
    await this.erasures.remove(
      found
        .filter((row) => !row.isAwaited)
        .map((row) => ({ ...row, overdueMs: before.getTime() - row.time.getTime() })),
    );
    this.after = next ?? 0;
    return next !== null;
  }

  /** The salt goes too, or the record's digest would confirm a guess at the message. */
  private async eraseMessages(): Promise<boolean> {
    if (!this.halt.isLifted) return false;
    const due = (await this.dueMessages()).map((row) => ({
      ...row,
      body: withoutMessage(row.body),
    }));
    const erased = await this.erasures.commit(due, { only: 'message' }, async (tx, free) => {
      const positions = sql`${free.map(({ position }) => position)}::bigint[]`;
      const { rows } = await sql<{ position: number }>`
        update contents set salt = '', body = rest.body
        from unnest(${positions}, ${textArray(free.map(({ body }) => body))}) as rest (position, body)
        where contents.position = any(${positions}) and contents.position = rest.position and salt <> ''
        returning contents.position`.execute(tx);
      return rows;
    });
    // It goes on at once only when it is behind, or a busy connection would get a record for each.
    return erased > 0 && due.some(({ overdueMs = 0 }) => overdueMs > 2_000);
  }

  private async dueMessages(): Promise<(Erasable & { body: string })[]> {
    const { rows } = await sql<Erasable & { body: string }>`
      select position, connection_id as "connectionId", body,
        extract(epoch from now() - due_at)::float8 * 1000 as "overdueMs"
      from (
        select due.*, body, sum(octet_length(body)) over (
          order by due_at, position rows between unbounded preceding and 1 preceding
        ) as bytes_before
        from (
          select * from expiring_messages as message
          where due_at <= now() - ${await patienceOf(this.db)} * interval '1 millisecond'
            and not ${isAwaited('message.id')} and not exists (
              select from legal_holds
              where coalesce(legal_holds.connection_id = message.connection_id, true)
            )
          order by due_at limit ${BATCH_SIZE}
        ) as due, lateral (select body from contents where position = due.position offset 0) as kept
      ) as sized
      where coalesce(bytes_before, 0) < ${MAX_BATCH_BYTES}`.execute(this.db);
    return rows;
  }
}

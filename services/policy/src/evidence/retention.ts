import type { DecisionContent, PolicyEvent } from '@handfast/contracts';
import { cutContent, EventLog } from '@handfast/event-log';
import { Background, Halt, type Progress, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { idsInLineOf } from '../connections/lines.ts';
import type { Settings } from '../settings.ts';
import { BATCH_SIZE, type Erasable, Erasures } from './erasures.ts';
import { patienceOf } from './exports-under-way.ts';

/** Each sweep that erases anything adds a record for each connection. */
const SWEEP_EVERY_MS = 600_000;
const MAX_BATCH_BYTES = 8 * 2 ** 20;

/** Cedar's errors can quote the message, and what was asserted comes from it. */
function withoutMessage({
  client,
  inputs: { call: _call, asserted: _asserted, ...inputs },
}: DecisionContent): string {
  return JSON.stringify({
    client,
    inputs,
    errors: [],
    messageErased: true,
  } satisfies DecisionContent);
}

/** Erases what decisions have kept for long enough. It waits in a halt, since holds may be lost. */
@Injectable()
export class Retention {
  /** How far the present sweep of old inputs has come. */
  private after = 0;

  constructor(
    @Inject(SETTINGS) { HANDFAST_INPUT_RETENTION: keepMs }: Settings,
    private readonly db: Kysely<unknown>,
    private readonly log: EventLog<PolicyEvent>,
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
    // An owner has yet to read these messages, and approve or refuse them.
    const { rows: awaited } = await sql<{ id: string }>`
      select id from approvals
      where id = any(${found.map(({ id }) => id)}::text[]) and status = 'pending'`.execute(this.db);
    await this.erasures.remove(
      found
        .filter((row) => !awaited.some(({ id }) => id === row.id))
        .map((row) => ({ ...row, overdueMs: before.getTime() - Date.parse(row.time) })),
    );
    this.after = next ?? 0;
    return next !== null;
  }

  private async eraseMessages(): Promise<Progress> {
    if (!this.halt.isLifted) return false;
    const { rows } = await sql`select from expiring_messages limit 1`.execute(this.db);
    if (rows.length === 0) return 'idle';
    const due = await this.dueMessages();
    const erased = await this.erasures.commit(due, { only: 'message' }, cutContent);
    // It goes on at once only when it is behind, or a busy connection would get a record for each.
    return erased > 0 && due.some(({ overdueMs = 0 }) => overdueMs > 2_000);
  }

  private async dueMessages(): Promise<(Erasable & { remnant: string })[]> {
    const { rows } = await sql<Erasable>`
      select position, connection_id as "connectionId",
        extract(epoch from now() - due_at)::float8 * 1000 as "overdueMs"
      from expiring_messages as message
      where due_at <= now() - ${await patienceOf(this.db)} * interval '1 millisecond'
        and not exists (
          select from approvals where approvals.id = message.id::text and status = 'pending' offset 0
        ) and not exists (
          select from legal_holds
          where legal_holds.connection_id is null
            or message.connection_id in (${idsInLineOf(sql`legal_holds.connection_id`)})
        )
      order by due_at limit ${BATCH_SIZE}`.execute(this.db);
    const due = new Map(rows.map((row) => [row.position, row]));
    const events = await this.log.at([...due.keys()], MAX_BATCH_BYTES);
    return events.flatMap(({ type, content, position }) => {
      const row = due.get(position);
      return row && type === 'CallDecided' && content
        ? { ...row, remnant: withoutMessage(content) }
        : [];
    });
  }
}

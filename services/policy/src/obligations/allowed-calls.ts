import type { AllowedCall, CallQuery, Page } from '@handfast/contracts';
import { actionOf, type CallFacts } from '@handfast/decision';
import { stringifyJson } from '@handfast/json';
import { decodeCursor, isAmong, pageFrom } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { type RawBuilder, sql } from 'kysely';
import { z } from 'zod';
import { idsInLineOf } from '../connections/lines.ts';
import { DecisionRecords } from '../records/decision-records.ts';
import type { CallRow } from './tables.ts';

const EXCERPT_LENGTH = 200;

function excerptOf({ content }: CallFacts): string | null {
  const { text, data } = (content ?? {}) as { text?: unknown; data?: unknown };
  const said = typeof text === 'string' && text !== '' ? text : stringifyJson(data);
  return said?.slice(0, EXCERPT_LENGTH).toWellFormed() ?? null;
}

export function matching({ connection, agent, cursor, among }: CallQuery): RawBuilder<boolean> {
  // The caller's owner answers only for a callee that is hosted elsewhere.
  const callsOut = sql`${isAmong('caller', among)} and exists (
    select from connections where connections.id = connection_id and partner = callee)`;
  return sql`position < ${decodeCursor(cursor, z.int()) ?? Number.MAX_SAFE_INTEGER}
    and ${connection ? sql`connection_id in (${idsInLineOf(connection)})` : sql`true`}
    and ${agent ? sql`callee = ${agent}` : sql`true`}
    and ${among ? sql`(${isAmong('callee', among)} or ${callsOut})` : sql`true`}`;
}

/** Shows calls to their owners. What a caller wrote comes from the decision, where it can be erased. */
@Injectable()
export class AllowedCalls {
  constructor(private readonly records: DecisionRecords) {}

  async viewOf(row: CallRow): Promise<AllowedCall & { message: unknown }> {
    const { id, connection_id: connectionId, caller, callee, task_id: taskId, time } = row;
    const call = (await this.records.find(id))?.content?.inputs.call;
    const [action, excerpt] = call ? [actionOf(call), excerptOf(call)] : [null, null];
    return {
      id,
      connectionId,
      caller,
      callee,
      taskId,
      time,
      action,
      excerpt,
      message: call?.message ?? null,
    };
  }

  async pageOf<Row extends CallRow, More>(
    rows: Row[],
    limit: number,
    moreOf: (row: Row) => More,
  ): Promise<Page<AllowedCall & More>> {
    const itemOf = async (row: Row): Promise<AllowedCall & More> => {
      const { message: _, ...call } = await this.viewOf(row);
      return { ...call, ...moreOf(row) };
    };
    const page = pageFrom(rows, limit, ({ position }) => position, itemOf);
    return { ...page, items: await Promise.all(page.items) };
  }
}

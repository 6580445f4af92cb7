import type { Database } from '@handfast/event-log';
import { sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import type { Entry } from '../records/entry.ts';
import { agentFacetOf } from '../records/facets.ts';
import { searchRecords } from '../records/search.ts';
import { measuresOf, timeOf } from '../records/measures.ts';

const MAX_RECORDS_READ = 10_000;

interface Range {
  from: string;
  until: string;
  stepMinutes: number;
}

interface Counts {
  rows: { step: number; measure: string; count: number }[];
  partial: boolean;
}

export async function countAll(db: Database<Tables>, range: Range): Promise<Counts> {
  const { from, until, stepMinutes } = range;
  const { rows } = await sql<Counts['rows'][number]>`
    select (extract(epoch from minute - ${from}::timestamptz) / 60)::bigint / ${stepMinutes} as step,
      measure, sum(count)::bigint as count
    from activity where minute >= ${from} and minute < ${until} group by 1, 2`.execute(db);
  return { rows, partial: false };
}

/** From the records themselves: a running count for each agent would cost every call a write. */
export async function countAmong(
  db: Database<Tables>,
  { from, until, stepMinutes }: Range,
  agents: string[],
): Promise<Counts> {
  const facets = [agents.map(agentFacetOf), ['kind:decision', 'kind:count', 'kind:outcome']];
  const search = { anyOf: [{ facets, from, until }] };
  const found = await searchRecords(db, search, 'desc', MAX_RECORDS_READ + 1);
  const rows = found.slice(0, MAX_RECORDS_READ).flatMap(({ bytes }) => {
    const entry = JSON.parse(bytes) as Entry;
    const step = Math.floor((Date.parse(entry.time) - Date.parse(from)) / (stepMinutes * 60_000));
    return measuresOf(entry).map(([measure, count]) => ({ step, measure, count }));
  });
  return { rows, partial: found.length > MAX_RECORDS_READ };
}

/** Each is counted when it was decided, as its allow was, however much later it was answered. */
export async function countUnapproved(
  db: Database<Tables>,
  { from, until, stepMinutes }: Range,
  among?: string[],
): Promise<Counts> {
  const facets = [['reason:approval_refused', 'reason:approval_expired']];
  if (among) facets.push(among.map(agentFacetOf));
  const found = await searchRecords(db, { anyOf: [{ facets, from }] }, 'asc', MAX_RECORDS_READ + 1);
  const rows = found.flatMap(({ bytes }) => {
    const { kind, data } = JSON.parse(bytes) as Entry;
    const decided = timeOf(String(data.decisionId));
    if (kind !== 'outcome' || decided < Date.parse(from) || decided >= Date.parse(until)) return [];
    const step = Math.floor((decided - Date.parse(from)) / (stepMinutes * 60_000));
    return { step, measure: `unapproved ${String(data.reason)}`, count: 1 };
  });
  return { rows, partial: found.length > MAX_RECORDS_READ };
}

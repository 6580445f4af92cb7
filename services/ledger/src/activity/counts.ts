import type { Database } from '@handfast/event-log';
import { sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import type { Entry } from '../records/entry.ts';
import { agentFacetOf, HELD, SETTLED, WITHDRAWN } from '../records/facets.ts';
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

const stepOf = (time: number, { from, stepMinutes }: Range): number =>
  Math.floor((time - Date.parse(from)) / (stepMinutes * 60_000));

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
  range: Range,
  agents: string[],
): Promise<Counts> {
  const { from, until } = range;
  const facets = [agents.map(agentFacetOf), ['kind:decision', 'kind:count', 'kind:outcome']];
  const search = { anyOf: [{ facets, from, until }] };
  const found = await searchRecords(db, search, 'desc', MAX_RECORDS_READ + 1);
  const rows = found.slice(0, MAX_RECORDS_READ).flatMap(({ bytes }) => {
    const entry = JSON.parse(bytes) as Entry;
    const step = stepOf(Date.parse(entry.time), range);
    return measuresOf(entry).map(([measure, count]) => ({ step, measure, count }));
  });
  return { rows, partial: found.length > MAX_RECORDS_READ };
}

/** Each is counted when it was decided, as its allow was, however much later it was answered. */
export async function countUnapproved(
  db: Database<Tables>,
  range: Range,
  among?: string[],
): Promise<Counts> {
  const { from, until } = range;
  const facets = [['reason:approval_refused', 'reason:approval_expired', `reason:${WITHDRAWN}`]];
  if (among) facets.push(among.map(agentFacetOf));
  const found = await searchRecords(db, { anyOf: [{ facets, from }] }, 'asc', MAX_RECORDS_READ + 1);
  const rows = found.flatMap(({ bytes }) => {
    const { kind, type, data } = JSON.parse(bytes) as Entry;
    const isCounted =
      type === 'ApprovalSettled' || (kind === 'outcome' && data.reason !== WITHDRAWN);
    const decided = timeOf(String(data.decisionId));
    if (!isCounted || decided < Date.parse(from) || decided >= Date.parse(until)) return [];
    const step = stepOf(decided, range);
    return {
      step,
      measure: `unapproved ${kind === 'outcome' ? String(data.reason) : WITHDRAWN}`,
      count: 1,
    };
  });
  return { rows, partial: found.length > MAX_RECORDS_READ };
}

/** The held calls that have had no answer yet. */
export async function countHeld(
  db: Database<Tables>,
  range: Range,
  among?: string[],
): Promise<Counts> {
  const latest = async (facet: string, from: string, until?: string): Promise<Entry[]> => {
    const facets = [[facet], ...(among ? [among.map(agentFacetOf)] : [])];
    const found = await searchRecords(
      db,
      { anyOf: [{ facets, from, until }] },
      'desc',
      MAX_RECORDS_READ,
    );
    return found.map(({ bytes }) => JSON.parse(bytes) as Entry);
  };
  const held = await latest(HELD, range.from, range.until);
  const earliest = held.at(-1);
  const answers = earliest ? await latest(SETTLED, earliest.time) : [];
  if (answers.length === MAX_RECORDS_READ) return { rows: [], partial: true };
  const settled = new Set(answers.map(({ data }) => data.decisionId));
  const rows = held
    .filter(({ id }) => !settled.has(id))
    .map(({ time }) => ({ step: stepOf(Date.parse(time), range), measure: 'held', count: 1 }));
  return { rows, partial: held.length === MAX_RECORDS_READ };
}

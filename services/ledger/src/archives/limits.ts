import type { GetNeeded, ReplyOf } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { Database } from '@handfast/event-log';
import { connectionChainOf, type LedgerRecord } from '@handfast/evidence';
import { sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { type Condition, searchRecords } from '../records/search.ts';

/** In one archive, so that closing it is bounded and its file can be handled. */
const MAX_RECORDS = 20_000_000;

/** The first record that an archive may not take, and why, unless that is only its time. */
export interface Limit {
  end: number;
  reason: string | null;
}

interface Wanted {
  start: number;
  sealed: number;
  before: string;
  needed: ReplyOf<typeof GetNeeded>;
}

/** The least that any witness has cosigned of this history. */
async function witnessedOf(db: Database<Tables>): Promise<Limit[]> {
  const { rows } = await sql<{ name: string; cosigned: number }>`
    select name, case when split_part(witnesses.checkpoint, e'\\n', 1) = sealing.origin
      then witnesses.size else 0 end as cosigned
    from witnesses, sealing where not is_removed order by cosigned, name limit 1`.execute(db);
  return rows.map(({ name, cosigned }) => ({
    end: cosigned,
    reason: `The witness ${name} has not cosigned the next record. \`handfast witness list\` shows why.`,
  }));
}

/** An archive has no gap, so it ends at the first record that is too new, or that anything still needs. */
export async function limitOf(
  db: Database<Tables>,
  { start, sealed, before, needed: { held, countedSince, awaited } }: Wanted,
): Promise<Limit> {
  if (held.everything) {
    const message = 'A legal hold covers everything. `handfast audit hold list` shows it.';
    throw new HandfastError('legal_hold', message);
  }
  let limit: Limit = { end: sealed, reason: null };
  const stopAt = (other: Limit): void => {
    if (other.end < limit.end) limit = other;
  };
  async function stopAtFirst(
    condition: Condition,
    reasonOf: (record: LedgerRecord) => string | null,
  ): Promise<void> {
    const search = { anyOf: [condition], after: start - 1, before: limit.end };
    const [first] = await searchRecords(db, search, 'asc', 1);
    if (first)
      stopAt({ end: first.index, reason: reasonOf(JSON.parse(first.bytes) as LedgerRecord) });
  }

  stopAt({
    end: start + MAX_RECORDS,
    reason: `An archive holds at most ${MAX_RECORDS.toLocaleString('en-US')} records. Make another for the rest.`,
  });
  await stopAtFirst({ facets: [], from: before }, () => null);
  for (const witnessed of await witnessedOf(db)) stopAt(witnessed);
  const decisions = [['kind:decision']];
  if (countedSince) {
    await stopAtFirst(
      { facets: decisions, from: countedSince },
      ({ time }) => `A quota can still count the calls from ${time} on.`,
    );
  }
  if (awaited) {
    await stopAtFirst(
      { facets: decisions, from: awaited.time },
      () => `The call ${awaited.id} awaits approval.`,
    );
  }
  if (held.connections.length > 0) {
    await stopAtFirst(
      { facets: [held.connections.map(connectionChainOf)] },
      ({ data }) => `A legal hold covers the connection ${String(data.connectionId)}.`,
    );
  }
  return limit;
}

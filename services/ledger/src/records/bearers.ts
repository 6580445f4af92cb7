import type { Database } from '@handfast/event-log';
import { connectionChainOf, type LedgerRecord } from '@handfast/evidence';
import type { Tables } from '../migrations.ts';
import { searchRecords } from './search.ts';

const PAGE_SIZE = 2_000;

/** Whoever accepts a connection is handed its bearer too. */
const HANDS_OVER = ['BearerDisclosed', 'ConnectionAccepted'];

/** What the holder of a bearer can cause. */
export const USES_OF_A_BEARER = ['kind:decision', 'kind:count', 'kind:outcome', 'kind:read'];

/** The chains of the connections whose bearers `actor` has had, each with the time it first did. */
export async function bearersGivenTo(
  db: Database<Tables>,
  actor: string,
): Promise<Record<string, string>> {
  const chains: Record<string, string> = {};
  const anyOf = [{ facets: [['kind:admin']], actor }];
  for (let after: number | undefined = -1; after !== undefined;) {
    const rows = await searchRecords(db, { anyOf, after }, 'asc', PAGE_SIZE);
    for (const { bytes } of rows) {
      const { type, chain, time, data } = JSON.parse(bytes) as LedgerRecord;
      if (!HANDS_OVER.includes(type)) continue;
      chains[chain] ??= time;
      if (typeof data.twin === 'string') chains[connectionChainOf(data.twin)] ??= time;
    }
    after = rows[PAGE_SIZE - 1]?.index;
  }
  return chains;
}

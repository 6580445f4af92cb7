import type { Database } from '@handfast/event-log';
import { connectionChainOf, type ExportScope, type Extent } from '@handfast/evidence';
import type { Tables } from '../migrations.ts';
import { archivedChains } from '../records/archived.ts';
import { agentsIn, ERASES_INPUTS, GROUNDS, groundsOf } from '../records/facets.ts';
import type { Condition } from '../records/search.ts';

/** The erasures that may account for inputs in the scope. They can come after its range. */
export function erasuresIn({ connectionId }: ExportScope): Condition {
  const chain = connectionId === null ? [] : [[connectionChainOf(connectionId)]];
  return { facets: [...chain, [ERASES_INPUTS]] };
}

/** They are taken from the chain's first record, so the answer never changes. */
export async function partiesTo(db: Database<Tables>, connectionId: string): Promise<string[]> {
  const first = await db
    .selectFrom('records')
    .select('facets')
    .where('chain', '=', connectionChainOf(connectionId))
    .where('seq', '=', 0)
    .executeTakeFirst();
  if (first) return agentsIn(first.facets);
  const [archived] = await archivedChains(db, [connectionChainOf(connectionId)]);
  return agentsIn(archived?.first_facets ?? []);
}

/** What an export holds: the records in its scope, those that they rest on, and their erasures. */
export async function selectionOf(
  db: Database<Tables>,
  scope: ExportScope,
  { archive }: Extent,
): Promise<Condition[]> {
  if (archive)
    return [{ facets: [], below: archive.end }, ...(archive.inputs ? [erasuresIn(scope)] : [])];

  const { connectionId, from, until } = scope;
  const erasures = { ...erasuresIn(scope), from };
  if (connectionId === null)
    return [{ facets: [], from, until }, { facets: [[GROUNDS]], until }, erasures];

  const chain = connectionChainOf(connectionId);
  const grounds = ['all', chain, ...(await partiesTo(db, connectionId))].map(groundsOf);
  return [{ facets: [[chain]], from, until }, { facets: [grounds], until }, erasures];
}

import { type Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { observedAccessOf } from './observed-cases.ts';

/** What stands for a line in these agents' observed calls. It reads one row for each pair. */
export async function observedLinesOf(db: Kysely<Tables>, callers: string[]): Promise<string[]> {
  const { rows } = await sql<{ caller: string; callee: string }>`
    with recursive pairs (caller, callee) as (
      select caller collate "C", '' collate "C" from unnest(${callers}::text[]) as caller
      union all
      select caller, (
        select min(callee) from observed_calls where caller = pairs.caller and callee > pairs.callee
      ) from pairs where callee is not null
    )
    select * from pairs where callee <> ''`.execute(db);
  return rows.map(({ caller, callee }) => observedAccessOf(caller, callee).connectionId);
}

import { lineOf, type TaskEvent } from '@handfast/contracts';
import { type InlineProjection, textArray } from '@handfast/event-log';
import { type RawBuilder, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import type { Task } from '../tasks/task.ts';
import { aliasDigestOf, claimDigestOf, wrap } from './ids.ts';

export type Alias = Omit<Tables['context_aliases'], 'used_at'> & Pick<Tables['contexts'], 'owner'>;

export const aliasOf = ({ access, contextId }: Task, issued: string): Alias => ({
  digest: aliasDigestOf(access, contextId),
  claim: claimDigestOf(access, issued),
  wrapped: wrap(access, contextId, issued),
  owner: lineOf(access),
});

/** In one order everywhere, so that two replicas cannot deadlock. Of two with one key, the later. */
export function sortedBy<Row>(rows: Row[], keyOf: (row: Row) => string): Row[] {
  const unique = [...new Map(rows.map((row) => [keyOf(row), row]))];
  return unique.sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row);
}

/** Each id becomes its connection's, even if another had it: that one may only have guessed it. */
export function stepsOfIssue(issued: Alias[], when = sql`true`): RawBuilder<unknown> {
  const claims = sortedBy(issued, ({ claim }) => claim);
  const aliases = sortedBy(issued, ({ digest }) => digest);
  return sql`
    claimed as (
      insert into contexts (digest, owner, claimed_at)
      select *, now() from unnest(
        ${textArray(claims.map(({ claim }) => claim))}, ${textArray(claims.map(({ owner }) => owner))}
      ) where ${when}
      on conflict (digest) do update set owner = excluded.owner, used_at = now()
    ), aliased as (
      insert into context_aliases (digest, claim, wrapped)
      select digest, claim, decode(wrapped, 'base64') from unnest(
        ${textArray(aliases.map(({ digest }) => digest))},
        ${textArray(aliases.map(({ claim }) => claim))},
        ${textArray(aliases.map(({ wrapped }) => wrapped.toString('base64')))}
      ) as given (digest, claim, wrapped) where ${when}
      on conflict (digest) do update set claim = excluded.claim, wrapped = excluded.wrapped,
        used_at = now()
    )`;
}

/** Notes the id that an agent has issued in the commit of its answer. Aliases outlast the log's content. */
export const aliasesProjection: InlineProjection<TaskEvent> = {
  tables: [],
  types: ['TaskProgressed', 'TaskFinished'],
  concerns: ({ rider }) => rider !== undefined,
  steps: (events) =>
    stepsOfIssue(
      events.map(({ rider }) => rider as Alias),
      sql`exists (select from input)`,
    ),
};

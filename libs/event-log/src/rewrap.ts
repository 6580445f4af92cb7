import { sql } from 'kysely';
import type { Database } from './database.ts';
import { textArray } from './statements.ts';

/** How many positions one step covers, and how many of their events it rewrites at most. */
const STRETCH = 20_000;
const MAX_EVENTS = 200;

/**
 * A whole string of JSON text that is a sealed secret. The form of 0.1.0 cannot be told from other
 * text without its purpose, so it counts only where that release kept one.
 */
const SEALED = /(?<=(?<!\\)")v2\.[\w-]{8}\.[\w-]+(?=")|(?<=^"|"sealed\w*":")v1\.[\w-]{38,}(?=")/g;

interface Rewrapping {
  after: number;
  head: number;
  types: string[];
  /** Gives the new form of each, in order. */
  rewrap: (sealed: string[]) => Promise<string[]>;
}

/**
 * Replaces the sealed secrets in the content of the next events, which then no longer opens their
 * digests. It holds no lock, and never brings back content that is erased meanwhile.
 */
export async function rewrapContent(
  db: Database,
  { after, head, types, rewrap }: Rewrapping,
): Promise<{ through: number; secrets: number }> {
  const end = Math.min(head, after + STRETCH);
  // `offset 0` keeps the content of other events, which may be large, from being read.
  const { rows } = await sql<{ position: number; body: string }>`
    select position, body from events, lateral (
      select body from contents where position = events.position offset 0
    ) as content
    where position > ${after} and position <= ${end} and type = any(${types}) and body like '%"v_.%'
    order by position limit ${MAX_EVENTS}`.execute(db);
  const through = rows[MAX_EVENTS - 1]?.position ?? end;

  const found = rows.flatMap(({ body }) => body.match(SEALED) ?? []);
  if (found.length === 0) return { through, secrets: 0 };
  const fresh = await rewrap(found);
  const forms = new Map(found.map((sealed, index) => [sealed, fresh[index]]));
  const next = rows.map(({ body }) => body.replace(SEALED, (old) => forms.get(old) ?? old));
  await sql`
    update contents set body = change.next
    from unnest(
      ${rows.map(({ position }) => position)}::bigint[],
      ${textArray(rows.map(({ body }) => body))},
      ${textArray(next)}
    ) as change (position, body, next)
    where contents.position = change.position and contents.body = change.body
      and change.next <> change.body`.execute(db);
  return { through, secrets: found.filter((sealed) => forms.get(sealed) !== sealed).length };
}

import { type RawBuilder, sql } from 'kysely';
import pg from 'pg';

const MARK = '/* prepared */';

/**
 * Starts a statement that each connection should plan only once. It is for the few that every call
 * runs, whose text has only a few forms: planning those costs more than running them.
 */
export const PREPARED: RawBuilder<unknown> = sql.raw(MARK);

/** For a part that a batch may not need. Postgres sets up every part, even one that gets no row. */
export function onlyIf(isNeeded: boolean, part: () => RawBuilder<unknown>): RawBuilder<unknown> {
  return isNeeded ? part() : sql``;
}

const names = new Map<string, string>();

/** Kysely cannot name a statement, which is how pg is told to prepare it. */
export function queryOf(text: string): pg.QueryConfig {
  if (!text.startsWith(MARK)) return { text };
  const name = names.get(text) ?? `handfast_${names.size}`;
  names.set(text, name);
  return { name, text };
}

const HEADER_BYTES = 20;

/**
 * A `text[]` parameter in Postgres's binary form (`array_recv`). In the text form every quote in
 * JSON would be escaped here and unescaped there. The subquery hides its length from the planner,
 * which would otherwise find it worth planning a prepared statement again for each short batch.
 */
export function textArray(items: (string | number | null | undefined)[]): RawBuilder<unknown> {
  const values = items.map((item) => item?.toString() ?? null);
  const size = values.reduce((sum, value) => sum + 4 + Buffer.byteLength(value ?? ''), 0);
  const bytes = Buffer.allocUnsafe(HEADER_BYTES + size);
  // One dimension, a flag that Postgres ignores, the element type, the length, the lower bound.
  const header = [1, 0, pg.types.builtins.TEXT, values.length, 1];
  let offset = header.reduce((at, number) => bytes.writeInt32BE(number, at), 0);
  for (const value of values) {
    const length = bytes.write(value ?? '', offset + 4);
    offset = bytes.writeInt32BE(value === null ? -1 : length, offset) + length;
  }
  return sql`(select ${bytes}::text[])`;
}

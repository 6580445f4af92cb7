import type { Page } from '@handfast/contracts';
import { invalidRequest } from '@handfast/errors';
import { type RawBuilder, sql } from 'kysely';
import type { z } from 'zod';

/** Makes a page from up to `limit + 1` rows: the extra one only shows that there are more. */
export function pageFrom<Row, Item>(
  rows: Row[],
  limit: number,
  keyOf: (row: Row) => unknown,
  itemOf: (row: Row) => Item,
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    items: rows.slice(0, limit).map(itemOf),
    next_cursor: last ? encodeCursor(keyOf(last)) : null,
  };
}

export function encodeCursor(key: unknown): string {
  return Buffer.from(JSON.stringify(key)).toString('base64url');
}

/** The key of the last row of the previous page. */
export function decodeCursor<Key>(
  cursor: string | undefined,
  key: z.ZodType<Key>,
): Key | undefined {
  if (cursor === undefined) return undefined;
  try {
    return key.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    throw invalidRequest('The cursor is not one that this list gave out.');
  }
}

/** A condition that every row meets if there is no list, and none if the list is empty. */
export function isAmong(column: string, values: string[] | undefined): RawBuilder<boolean> {
  return values ? sql`${sql.ref(column)} = any(${values}::text[])` : sql`true`;
}

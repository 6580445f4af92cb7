import type { Page } from '@handfast/contracts';
import { InvalidArgumentError, Option } from 'commander';
import { columns } from '../output/table.ts';
import { shellWord } from '../usage.ts';

/** The most that every list route gives at once. */
const PAGE_SIZE = 200;

export interface PagingOptions {
  limit?: number;
  cursor?: string;
}

function parseLimit(text: string): number {
  if (/^0*[1-9]\d*$/.test(text.trim())) return Number(text);
  throw new InvalidArgumentError('Give a whole number, 1 or more.');
}

export function limitOption(byDefault: string): Option {
  const description = `list at most this many (default: ${byDefault})`;
  return new Option('--limit <n>', description).argParser(parseLimit);
}

/** Follows cursors until the list ends or `limit` items have been read. */
export async function readPages<Item>(
  { limit = Infinity, cursor }: PagingOptions,
  readPage: (request: PagingOptions) => Promise<Page<Item>>,
): Promise<Page<Item>> {
  const items: Item[] = [];
  let page: Page<Item> | undefined;
  do {
    const next = await readPage({ limit: Math.min(limit - items.length, PAGE_SIZE), cursor });
    // What one page says of the list, such as that it is incomplete, the next need not repeat.
    page = { ...page, ...next };
    items.push(...page.items);
    cursor = page.next_cursor ?? undefined;
  } while (cursor !== undefined && items.length < limit);
  return { ...page, items };
}

export function describePage<Item>(
  { items, next_cursor: cursor }: Page<Item>,
  view: { headers: string[]; row: (item: Item) => string[]; empty: string },
): string[] {
  const lines = items.length > 0 ? columns([view.headers, ...items.map(view.row)]) : [view.empty];
  if (cursor === null) return lines;
  return [...lines, '', `There are more: raise --limit, or add --cursor ${shellWord(cursor)}`];
}

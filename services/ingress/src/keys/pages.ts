import { MAX_PAGE_SIZE, type Page, type PageRequest } from '@handfast/contracts';

export async function everyItemOf<Item>(
  list: (page: PageRequest) => Promise<Page<Item>>,
): Promise<Item[]> {
  const items: Item[] = [];
  for (let cursor: string | undefined; ;) {
    const page = await list({ limit: MAX_PAGE_SIZE, cursor });
    items.push(...page.items);
    if (page.next_cursor === null) return items;
    cursor = page.next_cursor;
  }
}

import { expect, it } from 'vitest';
import { readPages } from './paging.ts';

const numbers = Array.from({ length: 450 }, (_, index) => index);

async function readPage({ limit = 0, cursor = '0' }) {
  expect(limit).toBeLessThanOrEqual(200);
  const end = Number(cursor) + limit;
  return {
    items: numbers.slice(Number(cursor), end),
    next_cursor: end < numbers.length ? String(end) : null,
  };
}

it('follows cursors to the end when there is no limit', async () => {
  expect(await readPages({}, readPage)).toEqual({ items: numbers, next_cursor: null });
});

it('stops at a limit that spans pages, with a cursor that loses nothing', async () => {
  const first = await readPages({ limit: 230 }, readPage);
  const rest = await readPages({ cursor: first.next_cursor ?? undefined }, readPage);
  expect(first.items).toEqual(numbers.slice(0, 230));
  expect(rest.items).toEqual(numbers.slice(230));
});

it('keeps what only the first page says of the list', async () => {
  const page = await readPages({}, async (request) => ({
    ...(await readPage(request)),
    ...(request.cursor === undefined && { incomplete: 'so' }),
  }));
  expect(page).toEqual({ items: numbers, next_cursor: null, incomplete: 'so' });
});

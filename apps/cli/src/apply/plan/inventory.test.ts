import { expect, it } from 'vitest';
import { Inventory } from './inventory.ts';

const step = (action: string, more = {}): any => ({
  kind: 'grant',
  name: 'a for b',
  action,
  ...more,
});
const planned = new Inventory([]).beforeMaking([step('create')]).add;
const made = { state: 'made', kind: 'grant', id: 'c1' } as const;
const NOTHING = { add: [], remove: [] };

it('claims what a cut-off run made, and nothing that was there before', () => {
  const found = [step('unchanged', { id: 'c1' })];
  expect(new Inventory(planned).after(found, () => ({ state: 'not done' }))).toEqual({
    add: [made],
    remove: planned,
  });
  expect(new Inventory([]).after(found, () => ({ state: 'not done' }))).toEqual(NOTHING);
  const renewed = [step('update', { id: 'c0' })];
  expect(new Inventory([]).after(renewed, () => ({ state: 'done', id: 'c1' }))).toEqual(NOTHING);
});

it('gives up its claim on what was refused, but not on what may have been made', () => {
  const after = (state: any) => new Inventory([]).after([step('create')], () => ({ state }));
  expect(after('not done')).toEqual({ add: [], remove: planned });
  expect(after('unknown')).toEqual(NOTHING);
});

it('knows a renewal of what it made', () => {
  const inventory = new Inventory([made]);
  expect(inventory.hasMade({ kind: 'grant', id: 'c2', lineage: ['c2', 'c1'] })).toBe(true);
  expect(inventory.hasMade({ kind: 'grant', id: 'c3', lineage: ['c3'] })).toBe(false);
});

it("takes a later revocation for an operator's, if the pruning did not happen", () => {
  const removal = step('remove', { id: 'c1', covers: ['c1'] });
  const marks = new Inventory([made]).beforePruning([removal]).add;
  for (const next of [removal, step('unchanged', { id: 'c1' })])
    expect(new Inventory([made, ...marks]).after([next], () => ({ state: 'not done' }))).toEqual({
      add: [],
      remove: marks,
    });
});

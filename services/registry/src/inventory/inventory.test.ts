import { specify } from '@handfast/testing/deciders';
import { expect, it } from 'vitest';
import { inventoryDecider } from './inventory.ts';

const given = specify(inventoryDecider);
const made = (id: string) => ({ state: 'made', kind: 'agent', id }) as const;
const change = (add: string[], remove: string[] = []) => ({
  owner: null,
  add: add.map(made),
  remove: remove.map(made),
});

it('records only what changes', () => {
  const changed = given(change(['a', 'b']))
    .when(change(['b', 'c'], ['a', 'z']))
    .gives({ data: change(['c'], ['a']) });
  expect([...changed.state!.values()]).toEqual([made('b'), made('c')]);
  changed.when(change(['c'], ['a'])).givesNothing();
});

it('is bounded', () => {
  const full = given(change(Array.from({ length: 50_000 }, (_, n) => `${n}`)));
  full.when(change(['more'])).refuses('limit_exceeded', '50000');
  full.when(change(['more'], ['0'])).gives('InventoryChanged');
});

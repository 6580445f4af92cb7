import { expect, it } from 'vitest';
import { DataKeys, dataKeyIdOf } from './data-keys.ts';

const before = new DataKeys();
const after = DataKeys.fromBytes(before.withNewKey().toBytes());
const sealed = before.seal('bearer 1', Buffer.from('secret'));

it('leaves a rewrapped secret closed to the earlier key, and bound to its purpose', () => {
  const moved = after.rewrap(sealed);
  expect(after.open('bearer 1', moved)?.toString()).toBe('secret');
  expect(after.open('bearer 2', moved)).toBeUndefined();
  expect(
    before.open('bearer 1', moved.replace(after.current.id, before.current.id)),
  ).toBeUndefined();
  expect([dataKeyIdOf(moved), after.rewrap(moved)]).toEqual([after.current.id, moved]);
});

it('still opens a secret that a rewrap missed', () => {
  expect(after.open('bearer 1', sealed)?.toString()).toBe('secret');
});

it.each([
  new DataKeys().seal('bearer 1', Buffer.from('foreign')),
  `${sealed.slice(0, 12)}${'A'.repeat(120)}`,
  `v1.${'A'.repeat(60)}`,
  'v2.0.1',
  '',
])('neither opens nor changes text that is not its own (%#)', (text) => {
  expect([after.open('bearer 1', text), after.rewrap(text)]).toEqual([undefined, text]);
});

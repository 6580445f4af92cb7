import { createHash, randomUUID } from 'node:crypto';
import { NIL, v5, v7 } from 'uuid';
import { expect, it } from 'vitest';
import { newContextId, withOwnContext } from './ids.ts';

const anonymous = { connectionId: 'observed_1', caller: 'anonymous', callee: 'did:web:ann.agent' };
const keptOf = (contextId: string, access = anonymous) =>
  withOwnContext({ contextId } as any, access).contextId;

it.each([
  ['a random UUID', randomUUID()],
  ['one in capitals, with no hyphens', randomUUID().replaceAll('-', '').toUpperCase()],
  ['one of version 7, after a word', `thread-${v7()}`],
  ["the gateway's own", newContextId(anonymous)],
])('keeps the context of a caller with no credential that is %s', (_, contextId) => {
  expect(keptOf(contextId)).toBe(contextId);
});

it.each([
  ['a word', 'default'],
  ['the nil UUID', NIL],
  ["a name's UUID", v5('alice', v5.URL)],
  ["a name's digest", createHash('sha256').update('alice').digest('hex')],
  ['a padded number', '42'.padStart(32, '0')],
])('drops a context that is %s, unless the caller is known', (_, contextId) => {
  expect(keptOf(contextId)).toBeUndefined();
  expect(keptOf(contextId, { ...anonymous, caller: 'did:web:bob.agent' })).toBe(contextId);
});

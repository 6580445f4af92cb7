import { specify } from '@handfast/testing/deciders';
import { expect, it } from 'vitest';
import { gatewayDecider } from './gateway.ts';

const given = specify(gatewayDecider);
const keysOf = (dataKey: string) => ({ masterKey: 'local:1', dataKey, wrapped: 'secret' });
const first = {
  type: 'Initialize',
  publicUrl: 'https://gateway.example',
  keys: keysOf('a'),
} as const;
const change = (dataKey: string, replacing: string) =>
  ({ type: 'ChangeKeys', keys: keysOf(dataKey), replacing }) as const;
const finish = (dataKey: string) => ({ type: 'FinishRewrap', dataKey, secrets: 3 }) as const;

it('keeps the wrapped keys out of the data', () => {
  const events = [
    ...gatewayDecider.decide(null, first),
    ...gatewayDecider.decide(given(first).state, change('b', 'a')),
  ];
  expect(events.map(({ content }) => content)).toEqual([keysOf('a'), keysOf('b')]);
  expect(JSON.stringify(events.map(({ data }) => data))).not.toContain('secret');
});

it('holds to the first start, whatever a later one brings', () => {
  given(first)
    .when({ ...first, publicUrl: 'https://other.example', keys: keysOf('b') })
    .givesNothing();
});

it('refuses keys that would drop the data key of a rewrap that got in first', () => {
  given(first, change('b', 'a')).when(change('c', 'a')).refuses('version_conflict');
});

it('finishes only the latest rewrap, and that once', () => {
  given(first, change('b', 'a')).when(finish('a')).refuses('version_conflict');
  given(first, change('b', 'a'))
    .when(finish('b'))
    .gives('RewrapFinished')
    .when(finish('b'))
    .givesNothing();
});

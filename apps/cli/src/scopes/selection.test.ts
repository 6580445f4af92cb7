import { expect, it } from 'vitest';
import { parseScope } from './selection.ts';

it.each([
  [' A2A.Converse ', { id: 'a2a.converse', params: {} }],
  ['s:fields=a, b , max=5', { id: 's', params: { fields: 'a, b', max: '5' } }],
  ['s:to=did:web:a.agent', { id: 's', params: { to: 'did:web:a.agent' } }],
  ['{"id":"s","params":{"a":["x,y=z"]}}', { id: 's', params: { a: ['x,y=z'] } }],
])('reads %s', (text, selection) => {
  expect(parseScope(text)).toEqual(selection);
});

it.each(['s:fields', 's:a=1,a=2', '{'])('refuses %s', (text) => {
  expect(() => parseScope(text)).toThrow('Give');
});

import { expect, it } from 'vitest';
import { selectionsOf, textOf } from './selections.ts';

const properties = {
  days: { type: 'integer', default: 14 },
  shops: { type: 'array' },
  shown: { type: 'array', default: ['id'] },
  note: { type: 'string', default: 'none' },
};
const SCOPES = [
  { id: 'chat', parameterSchema: { properties: {} } },
  { id: 'orders', parameterSchema: { properties } },
];
const params = { days: 7, shops: 'old town,pier', shown: [], ofImplied: 'narrow' };
const SAVED = [
  { id: 'orders', params },
  { id: 'chat', params: {} },
];
const UNEDITED = {
  'scope chat ': 'on',
  'scope orders ': 'on',
  'scope orders days': '7',
  'scope orders shops': '"old town", pier',
  'scope orders note': 'none',
};

it('starts a field with what was saved, or else with the default', () => {
  const texts = Object.entries(properties).map(([name, one]) => textOf(one, params[name]));
  expect(texts).toEqual(['7', '"old town", pier', '', 'none']);
});

it('gives back what was saved from a form that was not edited', () => {
  expect(selectionsOf(SCOPES, UNEDITED, SAVED)).toEqual(SAVED);
});

it('takes edits, and keeps the rest', () => {
  const edits = {
    'scope chat ': undefined,
    'scope orders days': undefined,
    'scope orders shown': 'a b',
  };
  expect(selectionsOf(SCOPES, { ...UNEDITED, ...edits }, SAVED)).toEqual([
    { id: 'orders', params: { shops: params.shops, shown: ['a', 'b'], ofImplied: 'narrow' } },
  ]);
});

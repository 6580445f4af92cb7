import { expect, it } from 'vitest';
import { BUILT_IN_CATALOG, compileEach, consentOf, readCatalog } from '../index.ts';

const scope = {
  id: 'shelf.read',
  label: 'Read',
  risk: 'low',
  parameters: [
    { name: 'shelf', type: 'String' },
    { name: 'tags', type: 'TagList' },
  ],
  cedar_template: '"{{shelf}}" {{tags_json}}',
  consent_text_template: 'Read {{shelf}}.',
};
const withChange = (change) => ({ scopes: [{ ...scope, ...change }] });

it('fills in what a short scope leaves out', () => {
  expect(readCatalog(withChange({}))).toMatchObject([{ implies: [], obligations_forced: [] }]);
});

it.each([
  [withChange({ cedar_template: 'when { {{shelf}} }' }), 'must stand between quotes'],
  [withChange({ cedar_template: '"{{tags_json}}"' }), 'must not stand between quotes'],
  [
    withChange({ cedar_template: '{{#if tags}}"{{/if}}{{shelf}}"' }),
    'must not stand between quotes',
  ],
  [withChange({ cedar_template: '// "\n{{shelf}} // "' }), 'in a comment'],
  [withChange({ cedar_template: '"{{shlef}}"' }), 'names no parameter'],
  [withChange({ id: 'a2a.converse' }), 'reserved'],
  [withChange({ risk: 'some' }), 'scopes.0.risk'],
  [{ scopes: [scope, scope] }, 'used twice'],
  [{ scopes: [scope], checksum: 'sha256:00' }, 'checksum'],
])('refuses a catalog: %#', (document, problem) => {
  expect(() => readCatalog(document)).toThrow(problem);
});

it('says in consent text which limits rest on claims', () => {
  const selections = [
    { id: 'a2a.invoke', params: { actions: ['quote', 'book'] } },
    { id: 'a2a.structured', params: { fields: ['order'] } },
  ];
  expect(consentOf(selections, BUILT_IN_CATALOG)).toEqual([
    'Ask the agent for these actions: quote, book. (This rests on what the caller says of its call.)',
    'Send the agent data of up to 4096 bytes, with no text or file part and no fields but order.',
  ]);
});

it.each([
  [{ fields: [] }, 'at least one'],
  [{ fields: ['a'], max_amount: 5 }, 'needs amount_field with max_amount'],
  [{ fields: ['a'], amount_field: 'b', max_amount: 5 }, 'amount_field to be one of its fields'],
])('refuses the bounds %j', (params, problem) => {
  expect(() =>
    compileEach([{ id: 'a2a.structured', params }], 'did:web:b', BUILT_IN_CATALOG),
  ).toThrow(problem);
});

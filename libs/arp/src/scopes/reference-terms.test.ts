import { checksumOf } from '@handfast/json';
import { expect, it } from 'vitest';
import { BUILT_IN_CATALOG, catalogOf } from './built-in.ts';
import { compileScopes } from './compile.ts';
import { inReferenceTerms } from './reference-terms.ts';

const published = inReferenceTerms(BUILT_IN_CATALOG);

it("names only the reference ARP's types and categories, under a checksum of its own", () => {
  const types = published.scopes.flatMap(({ parameters }) => parameters.map(({ type }) => type));
  expect(new Set(types)).toEqual(new Set(['AttributeList', 'Integer', 'ProjectID']));
  expect(published.checksum).toBe(checksumOf(published.scopes));
  const imported = { ...BUILT_IN_CATALOG.scopes[0], category: 'orders', description: '' };
  expect(inReferenceTerms(catalogOf([imported])).scopes).toMatchObject([
    { category: 'tools', description: imported.label },
  ]);
});

it('compiles to the same terms', () => {
  const selections = [
    { id: 'a2a.invoke', params: { actions: ['book', 'cancel'] } },
    {
      id: 'a2a.structured',
      params: { fields: ['sum'], action: 'pay', amount_field: 'sum', max_amount: 5 },
    },
  ];
  expect(compileScopes(selections, 'did:web:bob.agent', published)).toEqual(
    compileScopes(selections, 'did:web:bob.agent', BUILT_IN_CATALOG),
  );
});

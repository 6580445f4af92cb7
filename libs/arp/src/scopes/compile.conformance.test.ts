import { checksumOf } from '@handfast/json';
import { readVector, vectorsMissing } from '@handfast/testing/vectors';
import { describe, expect, it } from 'vitest';
import { ScopeSelection } from './catalog.ts';
import { compileScopes } from './compile.ts';

const catalog = readVector('arp/scope-catalog.json');
const { cases } = readVector('arp/scopes.json');
const compile = ({ scope_selections: selections, audience = 'did:web:bob.agent' }) =>
  compileScopes(ScopeSelection.array().parse(selections), audience, catalog);

describe.skipIf(vectorsMissing)("ARP's scope vectors", () => {
  it("computes the catalog's checksum", () => {
    expect(checksumOf(catalog.scopes)).toBe(catalog.checksum);
  });

  it.each(cases.filter(({ expected }) => !expected.error))('compiles $name', (entry) => {
    const { policies, obligations } = entry.expected;
    expect(compile(entry)).toEqual({ policies, obligations });
  });

  it.each(cases.filter(({ expected }) => expected.error))('refuses: $name', (entry) => {
    expect(() => compile(entry)).toThrow(expect.objectContaining({ code: 'scope_invalid' }));
  });

  it('refuses a parameter that the reference ARP would let write a policy', () => {
    const injection = readVector('arp/upstream-weaknesses.json').cases.find(
      ({ name }) => name === 'a parameter adds its own policy',
    );
    expect(() => compile(injection)).toThrow('no quote, backslash or control character');
  });
});

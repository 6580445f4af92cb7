import { BUILT_IN_CATALOG, catalogOf, compileScopes, readCatalog } from '@handfast/arp';
import { CedarEngine } from '@handfast/cedar';
import { readVector, vectorsMissing } from '@handfast/testing/vectors';
import { describe, expect, it } from 'vitest';
import { assertWorkable } from './index.ts';

const engine = new CedarEngine();
const audience = 'did:web:bob.agent';
const imported = () =>
  catalogOf([...BUILT_IN_CATALOG.scopes, ...readCatalog(readVector('arp/scope-catalog.json'))]);

function vet(id, params, runtime = { enforcesActions: true, obligations: [] }) {
  const [catalog, scope_selections] = [imported(), [{ id, params }]];
  const { policies: cedar_policies } = compileScopes(scope_selections, audience, catalog);
  return assertWorkable(
    engine,
    { audience, scope_selections, cedar_policies, obligations: [] },
    catalog,
    runtime,
  );
}

describe.skipIf(vectorsMissing)("ARP's catalog, once imported", () => {
  it('compiles byte for byte', () => {
    const catalog = imported();
    const cases = readVector('arp/scopes.json').cases.filter(({ expected }) => !expected.error);
    for (const { scope_selections, audience, expected } of cases) {
      const selections = scope_selections.map((selection) => ({ params: {}, ...selection }));
      expect(compileScopes(selections, audience, catalog).policies).toEqual(expected.policies);
    }
    expect(cases.length).toBeGreaterThan(50);
  });

  it.each([
    ['contacts.share', { recipient_allowlist: ['ann@example.com'] }, 'does not parse'],
    ['payments.authorize.capped', { max_per_txn_usd: 0.5 }, 'does not parse'],
    ['calendar.events.propose', {}, 'calendar.availability.read, granted with it, forbids'],
    [
      'messaging.email.send.reviewed',
      {},
      'messaging.email.draft.compose, granted with it, forbids',
    ],
    ['tools.invoke.read', { tool_allowlist: ['search'] }, 'tests text with `in`'],
    ['messaging.email.summary', {}, 'it forces summarize_only'],
  ])('refuses %s, with the reason', async (id, params, reason) => {
    await expect(vet(id, params)).rejects.toThrow(reason);
  });

  it.each([
    ['calendar.availability.read', {}],
    ['payments.authorize.capped', {}],
    ['contacts.search', {}],
  ])('grants %s', async (id, params) => {
    await expect(vet(id, params)).resolves.toBeUndefined();
  });
});

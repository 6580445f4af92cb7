import fc from 'fast-check';
import { expect, it } from 'vitest';
import { checkNarrowing, evaluateAuthority, inherit, isAffirmative } from './index.ts';

const time = '2030-01-01T00:00:00Z';
const NAMES = ['a', 'b', 'c'];
const maybe = (value) => fc.option(value, { nil: undefined, freq: 2 });
const names = maybe(fc.subarray(NAMES));
const currency = maybe(fc.constantFrom('USD', 'EUR'));
const scope = fc.record<any>({
  action_classes: fc.subarray(NAMES, { minLength: 1 }),
  resource_scope: names,
  purpose_scope: names,
  jurisdiction_scope: names,
  prohibitions: maybe(fc.subarray(NAMES, { maxLength: 1 })),
  limits: maybe(
    fc.record({ currency, per_transaction: fc.nat(4), aggregate: fc.nat(4) }, { requiredKeys: [] }),
  ),
  required_approvals: maybe(
    fc.nat(4).map((over) => [{ condition: `amount > ${over}`, approval: 'owner' }]),
  ),
});
const name = fc.constantFrom(...NAMES);
const request = fc.record<any>({
  action: name,
  resource: name,
  purpose: name,
  jurisdiction: name,
  amount: fc.record({ currency, value: fc.nat(3) }),
});

const decide = (terms, asked) =>
  evaluateAuthority({
    profile: 'C',
    agent_status: {
      registration: 'active',
      operation: 'available',
      security: 'normal',
      observed_at: time,
      valid_until: time,
    },
    authority_envelope: { ...terms, effective_from: time },
    request: { ...asked, time },
  });

it('never lets a child grant allow what its parent denies, or drop a condition', () => {
  let allowed = 0;
  fc.assert(
    fc.property(scope, scope, fc.boolean(), fc.array(request), (parent, own, inherits, asks) => {
      const child = inherits ? inherit(parent, own) : own;
      if (checkNarrowing(parent, child)) return;
      for (const asked of asks) {
        const [above, below] = [decide(parent, asked), decide(child, asked)];
        if (!isAffirmative(below.decision)) continue;
        allowed += 1;
        expect(isAffirmative(above.decision)).toBe(true);
        expect(below.conditions ?? []).toEqual(expect.arrayContaining(above.conditions ?? []));
      }
    }),
    { seed: 5, numRuns: 10_000 },
  );
  expect(allowed).toBeGreaterThan(200);
});

it.each([
  ['at the instant it ends', { effective_until: time }, {}, 'deny', 'authority_expired'],
  ['once revoked', { status: 'revoked' }, {}, 'deny', 'authority_revoked'],
  ['for no purpose', { purpose_scope: ['a'] }, {}, 'deny', 'purpose_not_within_authority_scope'],
  ['with no amount', { limits: { aggregate: 1 } }, {}, 'indeterminate', 'amount_missing'],
  [
    'in another currency',
    { limits: { currency: 'USD', per_transaction: 9 } },
    { amount: { currency: 'EUR', value: 1 } },
    'indeterminate',
    'currency_mismatch',
  ],
])('does not affirm a grant %s', (_, terms, asked, decision, code) => {
  expect(decide({ action_classes: ['a'], ...terms }, { action: 'a', ...asked })).toEqual({
    decision,
    reason_codes: [code],
  });
});

import { listVectors, readVector, vectorsMissing } from '@handfast/testing/vectors';
import { describe, expect, it } from 'vitest';
import * as arpa from './index.ts';

const FOLDER = 'arpa/conformance/test-vectors';
const read = (folder, pattern) =>
  listVectors(folder, pattern).map((path) => ({ path, ...readVector(path) }));

describe.skipIf(vectorsMissing)("ARPA's vectors", () => {
  const evaluations = read(FOLDER, /^TV-/).filter(({ check }) => check === 'authority_evaluation');
  it.each(evaluations)('$vector_id is $expected_outcome', ({ input, expected_outcome }) => {
    expect(arpa.evaluateAuthority(input).decision).toBe(expected_outcome);
  });

  const scopeOf = ({ actions, resources, jurisdictions, per_transaction, prohibitions }) => ({
    action_classes: actions,
    resource_scope: resources,
    jurisdiction_scope: jurisdictions,
    limits: { per_transaction },
    prohibitions,
  });
  const KINDS = {
    digest: ({ document }) => arpa.recordDigestOf(document),
    issuer_competence: (input) =>
      arpa.isCompetentIssuer(input.relationship_type, input.issuer_role),
    lifecycle_transition: (input) => arpa.transitionPath(input.prior, input.new)?.length === 1,
    transfer: ({ assertions, explicit_novations: novations }) =>
      Object.fromEntries(assertions.map((one) => [one, arpa.effectOfTransfer(one, novations)])),
    async alias_graph({ start, bindings }) {
      const [outcome, detail] = await arpa.followAlias(start, (name) => bindings[name] ?? []);
      return [outcome, [detail]];
    },
    delegation_chain({ chain }) {
      const fault = chain
        .slice(1)
        .map((child, at) => arpa.checkNarrowing(scopeOf(chain[at]), scopeOf(child)))
        .find(Boolean);
      return [!fault, [fault?.reason_codes[0] ?? 'delegation_chain_narrowed']];
    },
    recognition({ at, ...recognition }: any) {
      const code = arpa.checkRecognition(recognition, at);
      return [code === 'recognition_active', [code]];
    },
  };
  const extended = read(`${FOLDER}/extended`, /^EV-/);
  it.for<any>(extended)('$id, $kind', async ({ kind, input, expected }, { skip }) => {
    skip(kind === 'event_gap', "Unsupported: no other registry's feed is read.");
    expect(await KINDS[kind](input)).toEqual(expected);
  });

  it('has the lifecycle table', () => {
    const { entries } = readVector('arpa/registries/lifecycle-transitions.json');
    const states = arpa.RegistrationStatus.options;
    const moves = states.flatMap((from) =>
      states
        .filter((to) => arpa.transitionPath(from, to)?.length === 1)
        .map((to) => `${from} ${to}`),
    );
    expect(moves.sort()).toEqual(entries.map(({ from, to }) => `${from} ${to}`).sort());
  });
});

describe.skipIf(vectorsMissing)("ARPA's adversarial cases, which come without inputs", () => {
  const time = '2030-01-01T00:00:00Z';
  const link = (name, terms = {}) => ({
    record_id: name,
    issuer: 'did:example:owner',
    subject: { principal: 'did:example:owner', agent: name },
    issued_at: time,
    effective_from: time,
    effective_until: null,
    delegation_mode: 'delegable_within_scope',
    action_classes: ['buy'],
    status: 'active',
    holder: 'active',
    ...terms,
  });
  const request = { action: 'buy', amount: 1, time };
  const decide = (...chain) =>
    arpa.evaluateGrants({ agentId: 'a', status: 'active' }, chain.length ? [chain] : [], request);
  const delegated = (parent, child) =>
    decide(link('parent', parent), link('child', { derives_from: 'parent', ...child }));
  const limited = (currency) => ({ limits: { currency, per_transaction: 5 } });
  const approved = (condition) => ({ required_approvals: [{ condition, approval: 'owner' }] });
  function revoked(basis) {
    const { effect, warning } = arpa.effectOf('revoked', {
      historicalEffect: 'governance_defined',
      basis,
    });
    return { decision: effect, reason_codes: [warning] };
  }

  const CASES = {
    'child-omits-parent-limit': () => delegated(limited('USD'), {}),
    'incomparable-scope-vocabularies': () => delegated(limited('USD'), limited('EUR')),
    'child-drops-upstream-prohibition': () => delegated({ prohibitions: ['sell'] }, {}),
    'child-switches-to-incomparable-constraint-language': () =>
      delegated(approved('amount > 5'), approved('risk == high')),
    'unknown-critical-extension': () => decide(link('a', { critical: ['x-geofence'] })),
    'valid-proof-incompetent-issuer': () => decide(link('a', { issuer: 'did:example:other' })),
    'missing-delegation-proposed-as-not-applicable': () => decide(),
    'retroactive-revocation-with-competent-governance-basis': () => revoked('Ruling 4'),
    'retroactive-revocation-without-governance-basis': () => revoked(undefined),
    'future-dated-status-outside-clock-skew': () =>
      arpa.evaluateAuthority({
        profile: 'B',
        agent_status: {
          registration: 'active',
          operation: 'available',
          security: 'normal',
          observed_at: '2030-01-01T01:00:00Z',
          valid_until: '2030-01-01T02:00:00Z',
        },
        authority_envelope: link('a'),
        request,
      }),
  };

  const { vectors } = readVector(`${FOLDER}/adversarial/adversarial-authority-v0.9.1.json`, {
    vectors: [],
  });
  it('allows the chain that the cases below spoil', () => {
    expect(delegated(limited('USD'), limited('USD')).decision).toBe('allow');
  });
  it.for<any>(vectors)('$id $scenario', (vector, { skip }) => {
    skip(
      !(vector.scenario in CASES),
      'Unsupported: it needs a second source, assurance, acknowledgements or a limit on retention.',
    );
    const { decision, reason_codes: codes } = CASES[vector.scenario]();
    expect(vector.expected_decision.split('_or_')).toContain(decision);
    expect(codes).toEqual(expect.arrayContaining(vector.required_reason_codes));
  });
});

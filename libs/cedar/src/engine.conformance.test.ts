import { readVector, vectorsMissing } from '@handfast/testing/vectors';
import { describe, expect, it } from 'vitest';
import { CedarEngine } from './engine.ts';

const engine = new CedarEngine();
const { cases } = readVector('arp/pdp.json');
const evaluate = ({ name, policies, request }) =>
  engine.evaluate({ id: name, sources: policies }, request);

describe.skipIf(vectorsMissing)("ARP's policy vectors", () => {
  it.each(cases.filter(({ expected }) => !expected.error))('$name', (entry) => {
    const { decision, rules, errors } = evaluate(entry);
    // `o_` marks an obligation policy: no part of a token, and evaluated by no ARP gateway.
    const fired = entry.expected.policies_fired.filter((id) => !id.startsWith('o_'));
    expect({ decision, rules }).toEqual({ decision: entry.expected.decision, rules: fired });
    expect(errors).toHaveLength(entry.expected.evaluation_errors);
  });

  it('denies where the reference ARP throws, for a policy that does not parse', () => {
    const results = cases.filter(({ expected }) => expected.error).map(evaluate);
    expect(results).toMatchObject([{ decision: 'deny', reason: 'policy_invalid' }]);
  });

  it('parses exactly the compiled scopes that the reference ARP parses', () => {
    const compiled = readVector('arp/scopes.json').cases.filter(({ expected }) => !expected.error);
    const unparsed = compiled.filter(({ name, expected: { policies } }) => {
      const { reason } = evaluate({ name: `scope ${name}`, policies, request: cases[0].request });
      return reason === 'policy_invalid';
    });
    expect(unparsed).toEqual(compiled.filter(({ expected }) => !expected.parses_as_cedar));
  });
});

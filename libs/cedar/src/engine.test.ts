import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { CedarEngine } from './engine.ts';
import { callOf } from './request.ts';
import { loadCedar } from './wasm.ts';

const engine = new CedarEngine();
const PERMIT = 'permit (principal, action, resource);';
const permitWhen = (condition) => `permit (principal, action, resource) when { ${condition} };`;
const forbidWhen = (condition) => `forbid (principal, action, resource) when { ${condition} };`;
const setOf = (sources) => ({ id: sources.join('\n'), sources });
const requestOf = (context = {}, attrs = {}) => ({
  principal: { type: 'Agent', id: 'bob', attrs: { name: 'Bob' } },
  action: 'read',
  resource: { type: 'Doc', id: 'd', attrs },
  context,
});
const evaluate = (sources, context) => engine.evaluate(setOf(sources), requestOf(context));
const reasonOf = (condition, context) => evaluate([permitWhen(condition)], context).reason;

describe('errors in rules', () => {
  it('denies when a forbid errors, where Cedar alone would allow', () => {
    expect(evaluate([PERMIT, forbidWhen('context.amount > 5')], { amount: '9' })).toEqual({
      decision: 'deny',
      reason: 'forbid_errored',
      rules: ['policy1'],
      errors: [expect.stringContaining('policy1: type error')],
    });
  });

  it('grants nothing by a permit that errors, and lets another permit stand', () => {
    const broken = permitWhen('context.absent');
    expect(evaluate([broken])).toMatchObject({ decision: 'deny', reason: 'no_permit' });
    expect(evaluate([broken, PERMIT])).toMatchObject({ decision: 'allow', rules: ['policy1'] });
  });

  it('numbers statements in the order of the text, past ten', () => {
    const sources = Array.from({ length: 12 }, (_, n) => forbidWhen(`context.n == ${n}`));
    for (const [n, source] of sources.entries()) {
      expect(evaluate(sources, { n }).rules).toEqual([`policy${n}`]);
      expect(engine.statementsOf(setOf(sources))[`policy${n}`]).toBe(source);
    }
  });

  it.each(['permit (', 'permit (principal == ?principal, action, resource);'])(
    'denies everything beside %s',
    (source) => {
      expect(evaluate([PERMIT, source])).toMatchObject({
        decision: 'deny',
        reason: 'policy_invalid',
      });
    },
  );
});

describe('JSON values', () => {
  it('drops nulls, from records and from sets', () => {
    const context = { gone: null, list: [1, null], record: { gone: null } };
    const condition = '!(context has gone) && context.list == [1] && context.record == {}';
    expect(reasonOf(condition, context)).toBe('permitted');
  });

  it('makes a fraction a decimal', () => {
    const condition = 'context.x.lessThan(decimal("1.51"))';
    const reasons = [1.5, -0.0001, 1.51].map((x) => reasonOf(condition, { x }));
    expect(reasons).toEqual(['permitted', 'permitted', 'no_permit']);
  });

  it.each([
    ['input_unrepresentable', 'a huge number', 1e19],
    ['input_unrepresentable', 'five decimal places', 0.00001],
    ['input_unrepresentable', 'a forged entity', { __entity: { type: 'Agent', id: 'bob' } }],
    ['input_unrepresentable', 'a forged decimal', [{ __extn: { fn: 'decimal', arg: '1.0' } }]],
    ['input_too_large', 'long text', 'x'.repeat(128 * 1024)],
    ['input_too_large', 'many rows', Array(5_000).fill(1)],
    ['input_too_large', 'deep nesting', JSON.parse('['.repeat(17) + ']'.repeat(17))],
  ])('gives %s for %s, but only if a rule reads it', (reason, _, x) => {
    expect(reasonOf('context.x != 0', { x })).toBe(reason);
    expect(reasonOf('context has x && context.y', { x, y: true })).toBe('permitted');
  });

  it("does not let a resource supply the principal's attributes", () => {
    const resource = { type: 'Agent', id: 'bob', attrs: { admin: true } };
    const set = setOf([permitWhen('principal has admin')]);
    expect(engine.evaluate(set, { ...requestOf(), resource }).reason).toBe('no_permit');
  });
});

describe('the paths that rules mention', () => {
  it('are all that is kept', () => {
    const set = setOf([permitWhen('context.a.b == 1 && context has c && resource.d == 2')]);
    const request = requestOf({ a: { b: 1, z: 1 }, c: 'long', z: 1 }, { d: 2, z: 1 });
    expect(engine.mentioned(set, request)).toEqual(requestOf({ a: { b: 1 }, c: true }, { d: 2 }));
  });

  it('decide as the whole request would', () => {
    const cedar = loadCedar();
    const name = fc.constantFrom('a', 'b');
    const leaf = fc.constantFrom(1, 2, true, 'x', null, [1], 1.5);
    const recordOf = (value) => fc.record({ a: value, b: value }, { requiredKeys: ['a'] });
    const values = recordOf(fc.oneof(leaf, recordOf(leaf)));
    const root = fc.constantFrom(
      'context',
      'resource',
      'Doc::"d"',
      '(if true then context else resource)',
      '(if false then context else resource)',
      '{left: context}.left',
      '{Var: resource}.Var',
    );
    const path = fc
      .tuple(root, fc.array(name, { maxLength: 2 }))
      .map((all) => all.flat().join('.'));
    const condition = fc
      .tuple(path, path, name)
      .chain(([one, other, member]) =>
        fc.constantFrom(
          `${one} == ${other}`,
          `${one} has ${member}`,
          `${one} has a.${member}`,
          `${one} == 1 || ${other} == true`,
          `${one} like "x*"`,
          `[${one}].contains(${other})`,
          `${one}.lessThan(decimal("2.0"))`,
          `!(${one} is Doc in ${other})`,
        ),
      );
    const outcomes = new Set();
    fc.assert(
      fc.property(condition, values, values, (text, context, attrs) => {
        const [source, request] = [permitWhen(text), requestOf(context, attrs)];
        const policies = { staticPolicies: source };
        const whole = cedar.isAuthorized({ ...callOf(request), policies }).response;
        const { decision, errors } = engine.evaluate(setOf([source]), request);
        expect([decision, errors.length]).toEqual([
          whole.decision,
          whole.diagnostics.errors.length,
        ]);
        outcomes.add(`${decision} ${errors.length}`);
      }),
      { seed: 1, numRuns: 600 },
    );
    expect(outcomes).toEqual(new Set(['allow 0', 'deny 0', 'deny 1']));
  });
});

describe('the engine', () => {
  it('works on after a policy has trapped it', () => {
    const trap = permitWhen(`${'('.repeat(2_000)}true${')'.repeat(2_000)}`);
    expect(reasonOf('context.n > 0', { n: 1 })).toBe('permitted');
    expect(evaluate([trap])).toMatchObject({
      reason: 'policy_invalid',
      errors: [expect.stringMatching(/^(Runtime|Range)Error/)],
    });
    expect(reasonOf('context.n > 0', { n: 2 })).toBe('permitted');
  });

  it('never confuses sets, when there are more than it keeps parsed', () => {
    const numbers = Array.from({ length: 1_040 }, (_, n) => n);
    const wrong = (ns, m) =>
      ns.filter((n) => reasonOf(`context.n == ${n} && context.m > 0`, { n, m }) !== 'permitted');
    expect(wrong(numbers, 1)).toEqual([]);
    expect(wrong(numbers.slice(0, 40), 2)).toEqual([]);
  });
});

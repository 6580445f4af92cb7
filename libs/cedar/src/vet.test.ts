import { describe, expect, it } from 'vitest';
import { CedarEngine } from './engine.ts';
import { vetPolicies } from './vet.ts';

const PERMIT = 'permit (principal, action, resource);';
const permitWhen = (condition) => `permit (principal, action, resource) when { ${condition} };`;
const chain = (terms) => Array.from({ length: terms }, (_, n) => `context.n == ${n}`).join(' || ');
const nested = (depth, open = '(', close = ')') =>
  `${open.repeat(depth)}true${close.repeat(depth)}`;

describe('vetPolicies', () => {
  it('passes policies near the limits, and the engine then evaluates them', async () => {
    const sources = [
      permitWhen(chain(98)),
      permitWhen(nested(31)),
      permitWhen(`${nested(31, '[', ']')} != ${nested(31, '{a: ', '}')}`),
      // Once V8 has optimised Cedar, its parser runs out of stack at about 78 of these.
      permitWhen(`${'if false then false else '.repeat(50)}true`),
      `// ${'('.repeat(99)}\r\n${permitWhen(`"${'('.repeat(99)}" like "*"`)} // end`,
      `\uFEFF${PERMIT}\r\n`,
    ];
    await vetPolicies(sources);
    const entity = { type: 'Agent', id: 'a' };
    const request = { principal: entity, action: 'read', resource: entity, context: { n: 97 } };
    const { rules, errors } = new CedarEngine().evaluate({ id: 'near', sources }, request);
    expect({ rules, errors }).toEqual({ rules: sources.map((_, n) => `policy${n}`), errors: [] });
  });

  it.each([
    ['140 parentheses', [permitWhen(nested(140))], /limit of 32 brackets/],
    ['110 alternatives', [permitWhen(chain(110))], /limit of 100 levels/],
    ['400 alternatives', [permitWhen(chain(400))], /limit of 100 levels|too deeply nested/],
    ['4,000 sums', [permitWhen(`${'1+'.repeat(4_000)}1 > 0`)], /too deeply nested/],
    ['too much text', [PERMIT.repeat(1_000)], /limit of 32 KiB/],
    ['a comment alone', ['// permit'], /no permit or forbid/],
    ['a template', ['permit (principal == ?principal, action, resource);'], /slot/],
    ['a statement split in two', ['permit (principal,', 'action, resource);'], /does not parse/],
  ])('refuses %s', async (_, sources, words) => {
    await expect(vetPolicies(sources)).rejects.toMatchObject({
      code: 'policy_invalid',
      message: expect.stringMatching(words),
    });
  });

  it.each(['\n', '\r\n', '\r'])('places a syntax error, in lines that end in %j', async (end) => {
    const lines = ['// Zoë ✈', 'forbid (principal, action, resource)', 'when { "é" == ) };'];
    await expect(vetPolicies([PERMIT, lines.join(end)])).rejects.toThrow(
      'does not parse at line 3, column 15: unexpected token `)`',
    );
  });
});

import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { CedarEngine } from './engine.ts';
import { SHAPES } from './test-shapes.ts';
import { findPolicyFault, vetPolicies } from './vet.ts';

const PERMIT = 'permit (principal, action, resource);';
const permitWhen = (condition) => `permit (principal, action, resource) when { ${condition} };`;
const chain = (terms) => Array.from({ length: terms }, (_, n) => `context.n == ${n}`).join(' || ');
const nested = (depth) => `${'('.repeat(depth)}true${')'.repeat(depth)}`;

describe('vetPolicies', () => {
  it('passes policies at the limits, and the engine then evaluates them', async () => {
    const sources = [
      ...Object.values(SHAPES).map(({ of, largest }) => of(largest)),
      permitWhen(chain(49)),
      `// ${'('.repeat(99)}\r\n${permitWhen(`"${'('.repeat(99)}" like "*"`)} // end`,
      `\uFEFF${PERMIT}\r\n`,
    ];
    await vetPolicies(sources);
    const entity = { type: 'Agent', id: 'a' };
    const context = { n: 48, no: false };
    const request = { principal: entity, action: 'read', resource: entity, context };
    const { rules, errors } = new CedarEngine().evaluate({ id: 'near', sources }, request);
    expect({ rules, errors }).toEqual({
      rules: sources.map((_, n) => `policy${n}`).sort(),
      errors: [],
    });
  });

  it.each(Object.entries(SHAPES))('refuses one more of %s', async (_, { of, largest }) => {
    await expect(vetPolicies([of(largest + 1)])).rejects.toThrow(/of (50 levels|32 brackets)/);
  });

  it.each([
    ['140 parentheses', [permitWhen(nested(140))], /limit of 32 brackets/],
    ['400 alternatives', [permitWhen(chain(400))], /limit of 50 levels/],
    ['4,000 sums', [permitWhen(`${'1+'.repeat(4_000)}1 > 0`)], /limit of 50 levels/],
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

it.each([
  [1, undefined],
  [11, expect.stringContaining('more than 10 seconds')],
])('judges a trial that lasts a minute by its %i s of work', async (seconds, message) => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'performance'] });
  const usage = vi.spyOn(process, 'cpuUsage').mockReturnValue({ user: seconds * 1e6, system: 0 });
  onTestFinished(() => {
    vi.useRealTimers();
    usage.mockRestore();
  });
  const found = findPolicyFault([PERMIT]);
  // The trial has now begun, and the thread's answer needs a turn of the event loop.
  await Promise.resolve();
  expect(vi.getTimerCount()).toBe(1);
  vi.advanceTimersByTime(60_000);
  expect((await found)?.message).toEqual(message);
});

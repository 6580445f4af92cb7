import { parseExact } from '@handfast/json';
import { expect, it } from 'vitest';
import { CedarEngine } from './engine.ts';

const engine = new CedarEngine();

function reasonOf(condition: string, n: string) {
  const source = `permit (principal, action, resource) when { ${condition} };`;
  const entity = { type: 'Agent', id: 'bob' };
  const context = JSON.parse(JSON.stringify(parseExact(`{"n":${n},"other":1}`)));
  const request = { principal: entity, action: 'read', resource: entity, context };
  return engine.evaluate({ id: source, sources: [source] }, request).reason;
}

it.each([
  ['context.n == 9007199254740993', '9007199254740993', 'permitted'],
  ['context.n == 9007199254740993', '9007199254740992', 'no_permit'],
  ['context.n > 9223372036854775806', '9223372036854775807', 'permitted'],
  ['context.n < -9223372036854775807', '-9223372036854775808', 'permitted'],
  ['context.n.contains(9007199254740993)', '[9007199254740993]', 'permitted'],
  ['context.n == decimal("12345678901234.5678")', '12345678901234.5678', 'permitted'],
  ['context.n > 0', '9223372036854775808', 'input_unrepresentable'],
  ['context.n > 0', '1e18', 'input_unrepresentable'],
  ['context.n > 0', '1e400', 'input_unrepresentable'],
  ['context.n == 1', '1.00000000000000000001', 'input_unrepresentable'],
  ['context has n && context.other == 1', '1e400', 'permitted'],
  ['!(context.n has member)', '1e400', 'no_permit'],
])('decides %s for %s as %s', (condition, n, reason) => {
  expect(reasonOf(condition, n)).toBe(reason);
});

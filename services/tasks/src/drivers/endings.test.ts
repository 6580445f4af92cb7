import { HandfastError } from '@handfast/errors';
import { expect, it } from 'vitest';
import { endingOf } from './endings.ts';

it.each([
  ['invalid_request', 'sending', 'runtime_unreachable'],
  ['address_refused', 'sending', 'runtime_unreachable'],
  ['upstream_unreachable', 'sending', 'runtime_unreachable'],
  ['internal', 'unsent', 'not_delivered'],
  ['internal', 'sending', 'outcome_unknown'],
  ['upstream_invalid', 'sending', 'outcome_unknown'],
  ['address_refused', 'sent', 'outcome_unknown'],
  ['upstream_unreachable', 'sent', 'outcome_unknown'],
] as const)('%s when a turn is %s ends it with %s', (code, stage, reason) => {
  const ending = endingOf(new HandfastError(code, 'http://runtime.internal'), stage);
  expect(ending.reason).toBe(reason);
  expect(ending.text.includes('not delivered')).toBe(reason !== 'outcome_unknown');
  expect(ending.text).not.toContain('runtime.internal');
});

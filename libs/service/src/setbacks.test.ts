import { expect, it, vi } from 'vitest';
import { Background } from './background.ts';
import { Setbacks } from './setbacks.ts';

it('warns once of each outage that lasts, and not of one that passes', () => {
  const warn = vi.fn();
  const logger = { warn } as any;
  const setbacks = new Setbacks('renew', new Background('policy', logger), logger);
  for (const second of [0, 1, 100, 104, 105, 106, 160, 300, 301, 306])
    setbacks.note(second, second * 1_000);
  expect(warn.mock.calls.map(([{ err }]) => err)).toEqual([105, 306]);
});

import { expect, it } from 'vitest';
import { z } from 'zod';
import { plainIssues } from './plain-issues.ts';

it.each([
  [z.string(), undefined, 'give a value'],
  [z.enum(['a', 'b']), undefined, 'give a value'],
  [z.string().min(1), '', 'give a value'],
  [z.array(z.string()).min(1), [], 'give at least one'],
  [z.string().max(2), 'abc', 'use at most 2 characters'],
  [z.number().positive(), 0, 'use more than 0'],
  [z.int(), 1.5, 'use a whole number'],
  [z.enum(['a', 'b']), 'c', 'use one of a, b'],
  [z.url(), 'c', 'use a URL'],
  [z.string().min(3, 'its own words'), 'c', 'its own words'],
])('says what to give (%#)', (schema, input, words) => {
  expect(schema.safeParse(input, { error: plainIssues }).error?.issues[0]?.message).toBe(words);
});

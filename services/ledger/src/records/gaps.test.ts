import { expect, it } from 'vitest';
import { describeGaps, type Gaps } from './gaps.ts';

const without = (...down: Gaps['down']): Gaps => ({ down, behind: down });

it('names no service as down if all are back, and events still wait', () => {
  expect(describeGaps({ down: [], behind: ['policy'] }, { source: '::1' })).toBe(
    'The newest events of policy may be missing.',
  );
});

it.each([
  [without('policy', 'tasks'), {}, /^The policy and tasks services did .* of decisions and reads/],
  [without('tasks'), { user: 'ada' }, /finds no reads meanwhile, however old\.$/],
  [without('registry'), { agent: ['did:web:a'] }, /older records of the agent/],
  [without('policy'), { connection: 'conn_1' }, /id could not be checked/],
  [without('identity'), { agent: ['did:web:a'], user: 'ada' }, /of identity may be missing\.$/],
])('says what %j means for a search by %j', (gaps, filters, words) => {
  expect(describeGaps(gaps, filters)).toMatch(words);
});

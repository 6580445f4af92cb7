import { expect, it } from 'vitest';
import { verdictOf } from './verdict.ts';

const NONE = {
  more: false,
  unchanged: 0,
  newlyDenied: 0,
  newlyAllowed: 0,
  failing: 0,
  erased: 0,
  undecidable: 0,
};

it.each([
  [{ unchanged: 9 }, 'good', 'It would change none of 9 calls'],
  [{ undecidable: 9 }, 'wait', 'Its effect is unknown'],
  [{ unchanged: 5, erased: 4 }, 'wait', 'It would change none of the 5 calls that could be tried'],
  [
    { unchanged: 8, newlyAllowed: 1, more: true },
    'wait',
    'It would change 1 of the latest 9 calls',
  ],
  [{ newlyDenied: 9, failing: 9 }, 'bad', 'It would change 9 of 9 calls'],
])('gives %o its due', (counts, tone, title) => {
  expect(verdictOf({ ...NONE, calls: 9, ...counts })).toMatchObject({ tone, title });
});

it('says that archived calls are left out', () => {
  const effect = { ...NONE, calls: 9, unchanged: 9 };
  expect(verdictOf(effect).sentences).toEqual([]);
  expect(verdictOf({ ...effect, archivedThrough: '2026-06-15T12:00:00Z' }).sentences).toEqual([
    expect.stringMatching(/2026.* have been archived/),
  ]);
});

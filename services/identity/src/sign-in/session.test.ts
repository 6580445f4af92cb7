import { specify, TIME } from '@handfast/testing/deciders';
import { expect, it } from 'vitest';
import { isOpen, sessionDecider } from './session.ts';

const given = specify(sessionDecider);
const expiresAt = '2030-01-01T08:00:00.000Z';
const data: any = { id: 's', role: 'admin', expiresAt };
const content = { name: 'Ada', digest: 'digest' };
const start = { type: 'start', start: data, content } as const;
const end = { type: 'end' } as const;

it('keeps the name and the digest out of the data', () => {
  expect(sessionDecider.decide(null, start)).toEqual([{ type: 'SessionStarted', data, content }]);
  expect(given().by('ada').and(start).state).toEqual({
    ...data,
    ...content,
    actor: 'ada',
    startedAt: TIME,
    ended: false,
  });
});

it('takes a link once, even after its session has ended or been erased', () => {
  for (const story of [given(start), given(start, end), given(start).erased()])
    story.when(start).refuses('unauthenticated', 'has been used');
});

it('ends once, and only if it was started', () => {
  given().when(end).refuses('not_found');
  given(start)
    .when(end)
    .gives({ type: 'SessionEnded', data: { id: 's' } })
    .when(end)
    .givesNothing();
});

it('is open until it ends or expires', () => {
  expect(isOpen(given(start).state!, new Date(TIME))).toBe(true);
  expect(isOpen(given(start).state!, new Date(expiresAt))).toBe(false);
  expect(isOpen(given(start, end).state!, new Date(TIME))).toBe(false);
});

import { expect, it } from 'vitest';
import { offsetOf, outputOf, stepsOf } from './steps.ts';

const eventOf = (version: number, type = 'TaskProgressed', state = 'WORKING', holds?: object) =>
  ({ version, time: '', type, data: { state: `TASK_STATE_${state}` }, holds }) as any;

const outline = (events: any[]) =>
  stepsOf(events).map((step) =>
    step.kind === 'gap'
      ? `${step.count} after ${step.after}`
      : step.events.map(({ version }) => version),
  );

it('groups output, but not across a question or a gap', () => {
  const events = [
    eventOf(1, 'TaskSubmitted'),
    ...[2, 3, 5, 9, 10].map((version) => eventOf(version)),
    eventOf(4, 'TaskProgressed', 'INPUT_REQUIRED'),
  ];
  expect(outline(events)).toEqual([[1], [2, 3], [4], [5], '3 after 5', [9, 10]]);
  const more = [5, 6, 7, 8].map((version) => eventOf(version));
  expect(outline([...events, ...more]).slice(3)).toEqual([[5, 6, 7, 8, 9, 10]]);
});

it('says what a run holds, and does not guess at what was not read', () => {
  const holding = (chunks: number, messages: number) =>
    eventOf(2, undefined, undefined, { chunks, messages });
  expect(outputOf([holding(1_200, 0), holding(1, 1), eventOf(3)])).toBe(
    '1,201 chunks, 1 message, 1 other update',
  );
  expect(outputOf([eventOf(2), eventOf(3)])).toBe('2 updates');
  expect(outputOf([eventOf(2)])).toBe('');
});

it.each([
  [999, '+999 ms'],
  [59_999, '+59.9 s'],
  [61_000, '+1 min 1 s'],
  [75_000, '+1 min 15 s'],
  [3_660_000, '+1 h 1 min'],
])('shows %i ms as %s', (ms, shown) => expect(offsetOf(ms)).toBe(shown));

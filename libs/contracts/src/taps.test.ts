import { expect, it } from 'vitest';
import { EVENTS_OF, eventTypesUnder } from './taps.ts';

it.each([
  'handfast.events.policy.CallDecided.v1',
  'handfast.events.*.CallDecided.>',
  'policy.CallDecided',
  ' *.calldecided ',
])('%j selects the decisions alone', (pattern) => {
  expect(eventTypesUnder(pattern)).toEqual({ policy: ['CallDecided'] });
});

it.each(['tasks', 'tasks.>', 'handfast.events.tasks.*.v1'])('%j selects one log', (pattern) => {
  expect(eventTypesUnder(pattern)).toEqual({ tasks: Object.keys(EVENTS_OF.tasks) });
});

it.each(['', 'task', 'policy.CallDecided.v2', 'policy.CallDecided.v1.>'])(
  '%j selects nothing',
  (pattern) => expect(eventTypesUnder(pattern)).toEqual({}),
);

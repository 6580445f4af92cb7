import { describe, expect, it } from 'vitest';
import { TurnReader } from './turn-reader.ts';

const said = (text) => ({ messageId: text || 'blank', role: 'ROLE_AGENT', parts: [{ text }] });
const statusIn = (state, text?) => ({ state: `TASK_STATE_${state}`, message: text && said(text) });
const artifactOf = (text) => ({ artifactId: 'a', parts: text ? [{ text }] : [] });

const message = (text) => ({ message: said(text) });
const status = (state, text?) => ({ statusUpdate: { status: statusIn(state, text) } });
const chunk = (text, append?) => ({ artifactUpdate: { artifact: artifactOf(text), append } });
const task = (state, ...texts) => ({
  task: { id: 't', status: statusIn(state), artifacts: texts.map(artifactOf) },
});
const error = { error: { code: -32603, message: 'Oops' } };

function describeEvent({ message, task, statusUpdate, artifactUpdate, error }) {
  const textOf = (holder) => holder?.parts.map(({ text }) => text).join('') ?? '';
  if (error) return 'error';
  if (message) return `message ${textOf(message)}`.trim();
  if (artifactUpdate)
    return `${artifactUpdate.append ? 'append' : 'chunk'} ${textOf(artifactUpdate.artifact)}`.trim();
  const { state, message: inStatus } = (task ?? statusUpdate).status;
  return `${task ? 'task ' : ''}${state.slice('TASK_STATE_'.length)} ${textOf(inStatus)}`.trim();
}

/** A step is an event, or the name of one of the reader's other methods. */
function run(steps, { redacts = false, reader = new TurnReader(redacts) } = {}) {
  return steps
    .flatMap((step) => (typeof step === 'string' ? reader[step]() : reader.read(step)))
    .map(describeEvent);
}

describe('a stream with no task', () => {
  it.each([
    ['one message is the answer', [message('Hi'), 'end'], ['message Hi']],
    ['an empty message is an answer too', [message(''), 'end'], ['message']],
    [
      'several are the chunks of one reply',
      [message(''), message('A'), message('B'), message(''), message('C'), 'end'],
      ['WORKING', 'chunk A', 'append B', 'append C', 'COMPLETED'],
    ],
    [
      'one that stays alone is shown meanwhile',
      [message('A'), 'pause', 'pause', message('B'), 'end'],
      ['WORKING A', 'chunk A', 'append B', 'COMPLETED'],
    ],
    [
      'nothing is complete before the end',
      [message('A'), message('B'), 'pause'],
      ['WORKING', 'chunk A', 'append B'],
    ],
    ['an error loses no message', [message('A'), error], ['WORKING A', 'error']],
  ])('%s', (_, steps, expected) => expect(run(steps)).toEqual(expected));
});

describe('messages in a task', () => {
  it.each([
    [
      'are progress',
      [task('WORKING'), message('Wait'), chunk('40'), status('COMPLETED'), 'end'],
      ['task WORKING', 'WORKING Wait', 'chunk 40', 'COMPLETED'],
    ],
    [
      'are progress when they come before it',
      [message('Wait'), task('WORKING'), chunk('40'), status('COMPLETED'), 'end'],
      ['WORKING Wait', 'task WORKING', 'chunk 40', 'COMPLETED'],
    ],
    [
      'are not the reply if a snapshot brings one',
      [task('WORKING'), message('Wait'), task('COMPLETED', '40')],
      ['task WORKING', 'WORKING Wait', 'task COMPLETED'],
    ],
    [
      'are the reply if there is no other',
      [task('WORKING', 'earlier'), message('A'), message('B'), status('COMPLETED'), 'end'],
      ['task WORKING', 'WORKING A', 'WORKING B', 'COMPLETED AB'],
    ],
    [
      'are the question if there is no other',
      [chunk('Draft'), message('Send?'), status('INPUT_REQUIRED'), 'end'],
      ['chunk Draft', 'WORKING Send?', 'INPUT_REQUIRED Send?'],
    ],
    [
      'are not the reason for a failure',
      [task('WORKING'), message('Wait'), status('FAILED'), 'end'],
      ['task WORKING', 'WORKING Wait', 'FAILED'],
    ],
    [
      'complete it only when it is settled',
      [task('WORKING'), message('Bye'), 'end', 'settle'],
      ['task WORKING', 'WORKING Bye', 'COMPLETED Bye'],
    ],
  ])('%s', (_, steps, expected) => expect(run(steps)).toEqual(expected));

  it('are joined under a redaction, whatever the pauses', () => {
    const steps = [task('WORKING'), message('12'), 'pause', message('34'), chunk('Done')];
    expect(run(steps, { redacts: true })).toEqual(['task WORKING', 'WORKING 1234', 'chunk Done']);
  });
});

describe('a message is the last word on a task', () => {
  const closed = [task('WORKING'), message('Wait'), 'end'];
  it.each([
    ['if it closes the stream', closed, true],
    ['while the task stands still', [...closed, task('WORKING'), 'end', task('WORKING')], true],
    ['not while the stream is open', [task('WORKING'), message('Wait'), 'pause'], false],
    [
      'not if a status follows it',
      [task('WORKING'), message('A'), status('WORKING'), 'end'],
      false,
    ],
    ['not once the task has moved', [...closed, task('WORKING'), task('WORKING', 'Draft')], false],
  ])('%s', (_, steps, expected) => {
    const reader = new TurnReader(false);
    run(steps, { reader });
    expect(reader.hasLastWords).toBe(expected);
  });
});

describe('the status that ends a turn', () => {
  it.each([
    ['waits for late output', [status('COMPLETED'), chunk('40'), 'end'], ['chunk 40', 'COMPLETED']],
    [
      'is released by a pause',
      [status('INPUT_REQUIRED', 'Who?'), 'pause'],
      ['INPUT_REQUIRED Who?'],
    ],
    [
      'stands against a later one',
      [status('FAILED', 'No'), status('COMPLETED'), 'end'],
      ['FAILED No'],
    ],
    ['stands against an error', [status('COMPLETED', 'Yes'), error], ['COMPLETED Yes']],
    [
      'takes a later message',
      [status('COMPLETED'), status('COMPLETED', 'Yes'), 'end'],
      ['COMPLETED Yes'],
    ],
    [
      'gives way to a last snapshot',
      [status('COMPLETED', 'Yes'), task('COMPLETED', '40')],
      ['task COMPLETED Yes'],
    ],
    [
      'is no question if the agent goes on',
      [status('INPUT_REQUIRED', 'Who?'), status('COMPLETED', 'Ada'), 'end'],
      ['WORKING Who?', 'COMPLETED Ada'],
    ],
  ])('%s', (_, steps, expected) => expect(run(steps)).toEqual(expected));
});

it('lets no empty chunk take the place of an artifact', () => {
  expect(run([chunk(''), chunk('A', true), chunk('')])).toEqual(['chunk', 'append A', 'append']);
});

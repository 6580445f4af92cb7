import { describe, expect, it } from 'vitest';
import { agentMessage, withHistoryLength, withReplyInBoth } from './task-view.ts';

const completed = { id: 't', status: { state: 'TASK_STATE_COMPLETED' } };

describe('withReplyInBoth', () => {
  it("makes an artifact of a completed task's message, but not of a question", () => {
    const message = agentMessage('m', 'Done');
    const asking = { id: 't', status: { state: 'TASK_STATE_INPUT_REQUIRED', message } };
    const { artifacts } = withReplyInBoth({ id: 't', status: { ...completed.status, message } });
    expect(artifacts).toEqual([{ artifactId: 'reply', parts: message.parts }]);
    expect(withReplyInBoth(asking)).toEqual(asking);
  });

  it.each([
    [[{ text: 'Done' }, { raw: 'AAAA' }], 'Done'],
    [[{ raw: 'AAAA' }], 'The reply is in the artifacts.'],
  ])('makes a message of the artifacts %j, without their bytes', (parts, text) => {
    const { status } = withReplyInBoth({ ...completed, artifacts: [{ artifactId: 'a', parts }] });
    expect(status.message.parts).toEqual([{ text }]);
  });
});

it('joins the tokens of a long reply, so that its message stays within the limit on parts', () => {
  const artifacts = [{ artifactId: 'a', parts: Array(1_001).fill({ text: 'a' }) }];
  const { status } = withReplyInBoth({ ...completed, artifacts });
  expect(status.message.parts).toEqual([{ text: 'a'.repeat(1_001) }]);
});

describe('withHistoryLength', () => {
  it.each([
    [undefined, ['a', 'b']],
    [0, undefined],
    [1, ['b']],
    [9, ['a', 'b']],
  ])('keeps the latest %s', (length, kept) => {
    expect(withHistoryLength({ ...completed, history: ['a', 'b'] }, length).history).toEqual(kept);
  });
});

import { describe, expect, it } from 'vitest';
import { decodeReply, encodeCall, isEmptyEvent } from '../index.ts';

const message = { messageId: 'm', role: 'ROLE_AGENT', parts: [{ text: 'Hi' }] };
const ids = { taskId: 't', contextId: 'c' };
const working = { state: 'TASK_STATE_WORKING' };
const rest = (dialect) => ({ binding: 'HTTP+JSON', dialect });
const read = (result) => decodeReply({ result });

describe('decodeReply', () => {
  it.each([
    ['a plain message', { message }, { message }],
    ["a model's name for the role", { ...message, role: 'assistant' }, { message }],
    [
      'base64 in lines',
      { ...message, parts: [{ raw: 'aGVs\r\nbG8=' }, { file: { bytes: 'aGVs\nbG8=\n' } }] },
      { message: { ...message, parts: [{ raw: 'aGVsbG8=' }, { raw: 'aGVsbG8=' }] } },
    ],
    [
      'a part for each of many tokens',
      { ...message, parts: Array(1_500).fill({ kind: 'text', text: 'a' }) },
      { message: { ...message, parts: [{ text: 'a'.repeat(1_500) }] } },
    ],
    [
      'a message with no parts',
      { kind: 'message', messageId: 'm', role: 'agent', parts: [] },
      { message: { ...message, parts: [{ text: '' }] } },
    ],
    [
      "Protobuf's names, but not inside data",
      {
        artifact_update: {
          task_id: 't',
          context_id: 'c',
          last_chunk: 'True',
          artifact: { artifact_id: 'a', parts: [{ data: { a_b: 1 }, media_type: 'x/y' }] },
        },
      },
      {
        artifactUpdate: {
          ...ids,
          lastChunk: true,
          artifact: { artifactId: 'a', parts: [{ data: { a_b: 1 }, mediaType: 'x/y' }] },
        },
      },
    ],
    [
      'a status event with no kind',
      { ...ids, status: { state: 'input_required' }, final: true },
      { statusUpdate: { ...ids, status: { state: 'TASK_STATE_INPUT_REQUIRED' } } },
    ],
    [
      'parts that lost their empty text, and a null as data',
      { artifact: { artifactId: 'a', parts: [{}, { kind: 'text', text: null }, { data: null }] } },
      { artifactUpdate: { artifact: { artifactId: 'a', parts: [{ data: null }] } } },
    ],
    [
      'a chunk with no id, which must not replace the last',
      { artifact: { parts: message.parts } },
      {
        artifactUpdate: {
          artifact: { artifactId: 'artifact-0', parts: message.parts },
          append: true,
        },
      },
    ],
    [
      'a number as an id, and a time that is no text',
      { id: 7, status: { state: 2, timestamp: 1798230000 } },
      { task: { id: '7', status: working } },
    ],
    ['a task with no status yet', { task: { id: 't' } }, { task: { id: 't', status: working } }],
    [
      "0.3's Protobuf spelling of canceled",
      { id: 't', status: { state: 'cancelled' } },
      { task: { id: 't', status: { state: 'TASK_STATE_CANCELED' } } },
    ],
  ])('reads %s', (_, result, expected) => expect(read(result)).toEqual(expected));

  it('gives a message without an id the same one each time', () => {
    const [first, again, other] = ['a', 'a', 'b'].map((text) => read({ parts: [{ text }] }));
    expect(first).toEqual(again);
    expect(first.message.messageId).not.toBe(other.message.messageId);
  });

  it("keeps an error's data under either binding", () => {
    const error = { code: -32602, message: 'Too low', data: [{ field: 'budget' }] };
    const { data: details, ...bare } = error;
    expect(decodeReply({ error })).toEqual({ error });
    expect(decodeReply(error, rest('0.3'))).toEqual({ error });
    expect(decodeReply({ error: { ...bare, details } }, rest('1.0'))).toEqual({ error });
  });

  it.each([
    ['<html>'],
    [{ result: null }],
    [{ result: {} }],
    [{ error: 'no' }],
    [{ result: { id: 't', status: { state: 'thinking' } } }],
    [{ result: { parts: [{ kind: 'image', pixels: 'AAAA' }] } }],
  ])('refuses %j', (body) => {
    expect(() => decodeReply(body)).toThrow(expect.objectContaining({ code: 'upstream_invalid' }));
  });
});

it.each([
  [{}, true],
  [{ jsonrpc: '2.0', id: 1, result: null }, true],
  [{ jsonrpc: '2.0', id: 1, result: {} }, true],
  [{ jsonrpc: '2.0', id: 1, result: 'text' }, false],
  [{ jsonrpc: '2.0', id: 1, error: {} }, false],
  [{ message }, false],
])('takes %j for an empty event: %s', (body, expected) => {
  expect(isEmptyEvent(body)).toBe(expected);
});

it.each([
  [undefined, []],
  [['text/plain'], ['text/plain']],
])('gives a 0.3 agent a list of output modes when the caller gave %j', (given, sent) => {
  const call = { method: 'SendMessage', message, acceptedOutputModes: given };
  const { body } = encodeCall(call, { url: '', binding: 'JSONRPC', dialect: '0.3' });
  expect(JSON.parse(body).params.configuration).toEqual({
    acceptedOutputModes: sent,
    blocking: true,
  });
});

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { A2aError, decodeRequest, decodeRestRequest, encodeError, parseJson } from '../index.ts';

const rpc = (method, params) => ({ jsonrpc: '2.0', id: 1, method, params });
const message = { messageId: 'm', role: 'ROLE_USER', parts: [{ text: 'Hi' }] };
const send = (changes, configuration) =>
  rpc('SendMessage', { message: { ...message, ...changes }, configuration });

function errorOf(body, version) {
  try {
    decodeRequest(body, version);
  } catch (error) {
    if (!(error instanceof A2aError)) throw error;
    return encodeError(error);
  }
}

describe('decodeRequest', () => {
  it.each([
    ['SendMessage', 'ROLE_USER', ' 1.0.1 ', '1.0'],
    ['message/send', 'user', undefined, '0.3'],
    ['message/send', 'user', '', '0.3'],
    ['message/send', 'ROLE_USER', undefined, 'rfc-0005'],
    ['message/send', 'ROLE_USER', '1.0', 'rfc-0005'],
  ])('takes %s from %s under version %j as %s', (method, role, version, dialect) => {
    const decoded = decodeRequest(rpc(method, { message: { ...message, role } }), version);
    expect(decoded).toEqual({
      dialect,
      call: { method: 'SendMessage', message, returnImmediately: false },
    });
  });

  it('reads null and empty members as unset, as Protobuf does', () => {
    const body = send({ taskId: '', contextId: null }, { historyLength: null });
    expect(decodeRequest(body, '1.0').call.message).toEqual(message);
  });

  it('needs no params for the extended card', () => {
    const { call } = decodeRequest(rpc('GetExtendedAgentCard'), '1.0');
    expect(call).toEqual({ method: 'GetExtendedAgentCard' });
  });

  it.each([
    ['a batch', [send()], -32600, 'one object'],
    ['null', null, -32600, 'one object'],
    ['another JSON-RPC version', { ...send(), jsonrpc: '1.0' }, -32600, 'jsonrpc'],
    ['an object as the id', { ...send(), id: {} }, -32600, 'its id'],
    ['an unknown method', rpc('constructor'), -32601, 'no method "constructor"'],
    ['params in a list', rpc('GetTask', ['t']), -32602, 'expected an object'],
    ['no task id', rpc('CancelTask', {}), -32602, 'id:'],
    ['a negative length', rpc('GetTask', { id: 't', historyLength: -1 }), -32602, 'historyLength'],
    ['no message id', send({ messageId: '' }), -32602, 'message.messageId'],
    ['no parts', send({ parts: [] }), -32602, 'message.parts'],
    ['too many parts', send({ parts: Array(1_001).fill({ text: '' }) }), -32602, '1 to 1000'],
    ['an object as text', send({ parts: [{ text: {} }] }), -32602, 'message.parts[0].text'],
    ['two contents in a part', send({ parts: [{ text: '', data: 1 }] }), -32602, 'exactly one'],
    ['bad base64', send({ parts: [{ raw: '!' }] }), -32602, 'base64'],
    ['a NUL in a key', send({ metadata: { '\0': 1 } }), -32602, 'NUL'],
    ['a lone surrogate', send({ parts: [{ text: '\ud800' }] }), -32602, 'lone surrogate'],
    ['an endless number', send({ parts: [{ data: Infinity }] }), -32602, 'too large'],
    ['a 0.3 message', send({ role: 'user' }), -32602, 'A2A 0.3 message'],
    ['a push config of no task', rpc('GetTaskPushNotificationConfig'), -32602, 'taskId'],
    ['a push config with no URL', send({}, { taskPushNotificationConfig: {} }), -32602, 'url'],
    [
      'a line end in a token',
      send({}, { taskPushNotificationConfig: { url: 'u', token: 'a\nb' } }),
      -32602,
      'token',
    ],
    ['an empty page', rpc('ListTasks', { pageSize: 0 }), -32602, 'pageSize'],
    ['an overlong page', rpc('ListTasks', { pageSize: 101 }), -32602, 'pageSize'],
    ['an unknown state', rpc('ListTasks', { status: 'thinking' }), -32602, 'status'],
    ['a date in words', rpc('ListTasks', { statusTimestampAfter: 'today' }), -32602, 'a time such'],
  ])('refuses %s', (_, body, code, words) => {
    expect(errorOf(body, '1.0')).toMatchObject({ code, message: expect.stringContaining(words) });
  });

  it('explains a missing or unknown version', () => {
    expect(errorOf(send(), undefined).message).toContain('A2A-Version: 1.0');
    expect(errorOf(send(), '2.0').code).toBe(-32009);
  });

  it('meets any JSON in a message with a call or with invalid params', () => {
    const json = fc.jsonValue({ maxDepth: 2 });
    const part = fc.dictionary(fc.constantFrom('text', 'file', 'data', 'raw', 'metadata'), json);
    const changes = fc.oneof(
      fc.dictionary(fc.constantFrom('role', 'parts', 'metadata', 'extensions'), json),
      fc.record({ parts: fc.array(part, { maxLength: 2 }) }),
    );
    fc.assert(
      fc.property(changes, (given) => {
        expect([undefined, -32602]).toContain(errorOf(send(given), '1.0')?.code);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe("Protobuf's member names", () => {
  const parts = [{ data: { keep_me: 1 }, media_type: 'a/b' }];
  const spelt = { message_id: 'm', task_id: 't', context_id: 'c', role: 'ROLE_USER', parts };
  const push = { url: 'u', token: 'k' };

  it('are read in a send, but not inside data or metadata', () => {
    const params = {
      message: { ...spelt, taskId: null, reference_task_ids: ['r'] },
      metadata: { keep_me: 2 },
      configuration: {
        return_immediately: 'True',
        history_length: '3',
        accepted_output_modes: ['a/b'],
        task_push_notification_config: push,
      },
    };
    expect(decodeRequest(rpc('SendMessage', params), '1.0').call).toEqual({
      method: 'SendMessage',
      message: {
        ...message,
        taskId: 't',
        contextId: 'c',
        referenceTaskIds: ['r'],
        parts: [{ data: { keep_me: 1 }, mediaType: 'a/b' }],
      },
      metadata: { keep_me: 2 },
      returnImmediately: true,
      historyLength: 3,
      acceptedOutputModes: ['a/b'],
      push,
    });
  });

  it('are read in 0.3', () => {
    const file = { uri: 'u', mime_type: 'a/b' };
    const params = {
      message: { ...spelt, role: 'user', parts: [{ kind: 'file', file }] },
      configuration: { blocking: 'False', push_notification_config: push },
    };
    expect(decodeRequest(rpc('message/send', params), undefined).call).toMatchObject({
      message: { taskId: 't', parts: [{ url: 'u', mediaType: 'a/b' }] },
      returnImmediately: true,
      push,
    });
  });

  it('are read in a query', () => {
    const input = { context_id: 'c', page_size: '2', include_artifacts: 'True' };
    expect(decodeRestRequest({ verb: 'GET', path: 'tasks', input }).call.query).toEqual({
      contextId: 'c',
      pageSize: 2,
      includeArtifacts: true,
    });
  });

  it('are refused where they contradict the JSON names', () => {
    const { message: text } = errorOf(send({ taskId: 'one', task_id: 'other' }), '1.0');
    expect(text).toContain('taskId and task_id differ');
    expect(errorOf(send({ taskId: 'one', task_id: 'one' }), '1.0')).toBeUndefined();
  });
});

it.each([
  [{ parent: 'tasks/t', configId: 'c', config: { pushNotificationConfig: { url: 'u' } } }],
  [{ config_id: '', config: { name: 'n', push_notification_config: { id: 'c', url: 'u' } } }],
  [{ name: 'n', pushNotificationConfig: { id: 'c', url: 'u' } }],
])("reads the push config %j of 0.3's HTTP+JSON", (input) => {
  const path = 'v1/tasks/t/pushNotificationConfigs';
  expect(decodeRestRequest({ verb: 'POST', path, input }).call).toEqual({
    method: 'CreateTaskPushNotificationConfig',
    taskId: 't',
    config: { id: 'c', url: 'u' },
  });
});

describe('parseJson', () => {
  const parse = (text) => parseJson(Buffer.from(text));
  const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

  it('takes a byte-order mark, and brackets inside text', () => {
    const text = `\\"${'['.repeat(99)}`;
    expect(parse(`\uFEFF${JSON.stringify({ text })}\r\n`)).toEqual({ text });
  });

  it('takes 64 levels and no more', () => {
    expect(parse(nested(64))).toHaveLength(1);
    expect(() => parse(nested(65))).toThrow('limit of 64 levels');
  });

  it.each([[''], ['{"a":'], [[0x22, 0xff, 0x22]]])('refuses %j', (bytes) => {
    expect(() => parse(bytes)).toThrow('not valid JSON in UTF-8');
  });
});

import { ARP_EXTENSION_URI } from '@handfast/arp';
import { describe, expect, it } from 'vitest';
import { arpRequestOf, parseResponse, statusOfResponse } from './messages.ts';

const read = (text: string, type?: string) => {
  const { state, message } = statusOfResponse(parseResponse(Buffer.from(text), type), 'id');
  return [state.replace('TASK_STATE_', ''), message?.parts];
};

describe('an answer', () => {
  it.each([
    ['{"body":{"text":"hi"}}', 'COMPLETED', [{ text: 'hi' }]],
    ['\uFEFF{"text":"","result":null}\r\n', 'COMPLETED', [{ text: '' }]],
    ['{"decision":"allow","result":0}', 'COMPLETED', [{ data: 0 }]],
    ['{"decision":"deny","reason":"No.","state":"completed"}', 'REJECTED', [{ text: 'No.' }]],
    ['{"state":" TASK_STATE_INPUT_REQUIRED "}', 'INPUT_REQUIRED', undefined],
    ['', 'COMPLETED', undefined],
  ])('%j is %s', (text, state, parts) => {
    expect(read(text)).toEqual([state, parts]);
  });

  it('may be plain text, even if that looks like JSON', () => {
    expect(read('{}', 'Text/Plain; charset=utf-8')).toEqual(['COMPLETED', [{ text: '{}' }]]);
  });

  it.each([
    ['{}', 'expected one of text'],
    ['[]', 'expected object'],
    ['{"text":1}', 'text: expected string'],
    ['{"state":"submitted"}', 'state:'],
    ['{"parts":[{}]}', 'exactly one of'],
    ['hi', 'not valid JSON'],
  ])('%j is refused', (text, words) => {
    expect(() => read(text)).toThrow(words);
  });
});

it('puts in a request the action that was allowed, not the one that was claimed', () => {
  const metadata = { [ARP_EXTENSION_URI]: { action: 'files.read', resource: 'Project:a' } };
  const { body } = arpRequestOf(
    { messageId: 'm', role: 'ROLE_USER', parts: [{ text: 'a' }, { text: 'b' }], metadata },
    {
      id: 'd',
      access: { connectionId: 'conn_1', caller: 'did:key:a', callee: 'did:key:b' },
      taskId: 't',
      contextId: 'c',
      sentAt: '2026-01-01T00:00:00Z',
      action: 'read',
    },
  );
  expect(body).toMatchObject({
    text: 'a\nb',
    parts: undefined,
    action: 'read',
    resource: 'Project:a',
  });
});

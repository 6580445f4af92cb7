import { readVector, vectorsMissing } from '@handfast/testing/vectors';
import { describe, expect, it } from 'vitest';
import { decodeReply, decodeRequest, encodeTask } from '../index.ts';

const { cases } = readVector('arp/a2a-exchanges.json');
const requestOf = (name) => cases.find((entry) => entry.name === name).request;

describe.skipIf(vectorsMissing)("ARP's A2A exchanges", () => {
  // The reference ARP refuses a message with no text and drops data parts. Here every part is
  // carried.
  it.each(cases.filter(({ request }) => request.method === 'message/send'))(
    'reads the request of: $name',
    ({ request }) => {
      const call = { method: 'SendMessage', ...request.params, returnImmediately: false };
      expect(decodeRequest(request, undefined)).toEqual({ dialect: 'rfc-0005', call });
      expect(decodeRequest(request, '1.0')).toEqual({ dialect: 'rfc-0005', call });
    },
  );

  it.each(cases.filter(({ expected }) => expected.response.result))(
    'reads and writes the answer of: $name',
    ({ expected: { response } }) => {
      expect(encodeTask(decodeReply(response).task, 'rfc-0005')).toEqual(response.result);
    },
  );

  it('reads a request for a task, and refuses an unknown method', () => {
    const { call } = decodeRequest(requestOf('unknown task'), undefined);
    expect(call).toEqual({ method: 'GetTask', id: 'nope' });
    expect(() => decodeRequest(requestOf('unknown method'), undefined)).toThrow(
      expect.objectContaining({ reason: 'METHOD_NOT_FOUND' }),
    );
  });
});

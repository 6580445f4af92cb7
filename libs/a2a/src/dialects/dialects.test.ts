import { Message, SendMessageRequest, Task } from '@a2a-js/sdk';
import { JsonRpcTransportFactory } from '@a2a-js/sdk/client';
import { LegacyJsonRpcTransport } from '@a2a-js/sdk/compat/v0_3/client';
import { LegacyJsonRpcTransportHandler } from '@a2a-js/sdk/compat/v0_3/server';
import { JsonRpcTransportHandler, ServerCallContext } from '@a2a-js/sdk/server';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decodeReply, decodeRequest, encodeCall, encodeTask, TaskState } from '../index.ts';

const wire = (value) => JSON.parse(JSON.stringify(value));
const word = fc.stringMatching(/^[a-zé✈]{1,6}$/);
const scalar = fc.oneof(word, fc.integer(), fc.boolean());
const object = fc.dictionary(word, fc.oneof(scalar, fc.constant(null)), { minKeys: 1, maxKeys: 3 });
const record = (required, optional) =>
  fc.record({ ...required, ...optional }, { requiredKeys: Object.keys(required) }).map(wire);
const some = (item) => fc.array(item, { minLength: 1, maxLength: 3 });

const file = { mediaType: word, filename: word, metadata: object };
const part = fc.oneof(
  record({ text: fc.string() }, { metadata: object }),
  record({ data: fc.oneof(object, scalar, some(scalar)) }, { metadata: object }),
  record({ raw: word.map((text) => Buffer.from(text).toString('base64')) }, file),
  record({ url: word }, file),
);
const message = record(
  { messageId: word, role: fc.constantFrom('ROLE_USER', 'ROLE_AGENT'), parts: some(part) },
  {
    contextId: word,
    taskId: word,
    metadata: object,
    extensions: some(word),
    referenceTaskIds: some(word),
  },
);
const task = record(
  {
    id: word,
    contextId: word,
    status: record({ state: fc.constantFrom(...TaskState.options) }, { message }),
  },
  {
    artifacts: some(record({ artifactId: word, parts: some(part) }, { name: word })),
    history: some(message),
    metadata: object,
  },
);
const forEveryExchange = (check) =>
  fc.assert(fc.asyncProperty(message, task, fc.boolean(), check), { seed: 1, numRuns: 100 });

const endpoint = 'https://agent.test/';
describe.each([
  {
    dialect: '1.0',
    Handler: JsonRpcTransportHandler,
    clientOf: (fetchImpl) =>
      new JsonRpcTransportFactory({ fetchImpl }).create(endpoint, { supportedInterfaces: [] }),
  },
  {
    dialect: '0.3',
    Handler: LegacyJsonRpcTransportHandler,
    clientOf: (fetchImpl) => new LegacyJsonRpcTransport({ endpoint, fetchImpl }),
  },
])('A2A $dialect', ({ dialect, Handler, clientOf }) => {
  it("understands the official SDK's client, and is understood by it", () =>
    forEveryExchange(async (sent, answer, returnImmediately) => {
      let received;
      const client = await clientOf(async (_, { body }) => {
        const request = JSON.parse(body);
        received = decodeRequest(request, dialect);
        const bare = encodeTask(answer, dialect);
        const result = dialect === '1.0' ? { task: bare } : bare;
        return Response.json({ jsonrpc: '2.0', id: request.id, result });
      });
      const result = await client.sendMessage(
        SendMessageRequest.fromJSON({ message: sent, configuration: { returnImmediately } }),
      );
      expect(received).toMatchObject({ dialect, call: { returnImmediately } });
      expect(received.call.message).toEqual(sent);
      expect(Task.toJSON(result)).toEqual(answer);
    }));

  it("is understood by the official SDK's server, and understands it", () =>
    forEveryExchange(async (sent, answer, returnImmediately) => {
      let received;
      const handler = new Handler({
        async sendMessage(request) {
          received = request;
          return Task.fromJSON(answer);
        },
      });
      const call = { method: 'SendMessage', message: sent, returnImmediately };
      const { body } = encodeCall(call, { url: '', binding: 'JSONRPC', dialect });
      const response = await handler.handle(body, new ServerCallContext());
      expect(Message.toJSON(received.message)).toEqual(sent);
      expect(received.configuration.returnImmediately).toBe(returnImmediately);
      expect(decodeReply(wire(response))).toEqual({ task: answer });
    }));
});

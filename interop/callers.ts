// The official clients of both versions, behind one interface. What they receive is left as JSON.
import { randomUUID } from 'node:crypto';
import { GetTaskRequest, SendMessageRequest, StreamResponse, Task } from '@a2a-js/sdk';
import type { AgentCard, MessageSendParams } from 'a2a-sdk-v03';
import { type Client, ClientFactory, JsonRpcTransportFactory } from 'a2a-sdk-v03/client';
import { clientOf, legacyClientOf } from '../tests/support/clients.ts';
import type { Target } from '../tests/support/rpc.ts';

export interface Part {
  text?: string;
  data?: object;
  metadata?: object;
}

export interface Said {
  parts: Part[];
  contextId?: string;
  taskId?: string;
}

export interface Caller {
  send(said: Said, waits: boolean): Promise<any>;
  stream(said: Said): AsyncIterable<any>;
  get(id: string): Promise<any>;
}

function legacyCaller(client: Client): Caller {
  const messageOf = ({ parts, ...ids }: Said) =>
    ({
      kind: 'message',
      role: 'user',
      messageId: randomUUID(),
      parts: parts.map((part) => ({ kind: part.data ? 'data' : 'text', ...part })),
      ...ids,
    }) as MessageSendParams['message'];
  // FastA2A refuses a configuration without this list, and the client always sends one.
  const acceptedOutputModes = ['text/plain', 'application/json'];
  return {
    send: (said, blocking) =>
      client.sendMessage({
        message: messageOf(said),
        configuration: { blocking, acceptedOutputModes },
      }),
    stream: (said) => client.sendMessageStream({ message: messageOf(said) }),
    get: (id) => client.getTask({ id }),
  };
}

/** VoltAgent starts each event's data with a record separator, which the client cannot parse. */
const fetchWithoutSeparators: typeof fetch = async (...request) => {
  const response = await fetch(...request);
  const transform = (bytes: Uint8Array, output: TransformStreamDefaultController) =>
    output.enqueue(bytes.filter((byte) => byte !== 0x1e));
  return new Response(response.body?.pipeThrough(new TransformStream({ transform })), response);
};

/** Straight to an agent, in 0.3, which all of them speak. */
export async function directCaller(card: AgentCard): Promise<Caller> {
  const transports = [new JsonRpcTransportFactory({ fetchImpl: fetchWithoutSeparators })];
  return legacyCaller(await new ClientFactory({ transports }).createFromAgentCard(card));
}

/** Through the gateway, with clients that are given only the base URL and the bearer. */
export const GATEWAY_CALLERS = {
  '0.3': async (target: Target): Promise<Caller> => legacyCaller(await legacyClientOf(target)),

  async '1.0'(target: Target): Promise<Caller> {
    const client = await clientOf(target);
    const requestOf = (said: Said, configuration?: object) =>
      SendMessageRequest.fromJSON({
        message: { role: 'ROLE_USER', messageId: randomUUID(), ...said },
        configuration,
      });
    return {
      send: async (said, waits) =>
        Task.toJSON(
          (await client.sendMessage(requestOf(said, { returnImmediately: !waits }))) as Task,
        ),
      async *stream(said) {
        for await (const event of client.sendMessageStream(requestOf(said))) {
          yield* Object.values(StreamResponse.toJSON(event) as object);
        }
      },
      get: async (id) => Task.toJSON(await client.getTask(GetTaskRequest.fromJSON({ id }))),
    };
  },
};

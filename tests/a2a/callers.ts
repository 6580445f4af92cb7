import { randomUUID } from 'node:crypto';
import * as sdk from '@a2a-js/sdk';
import * as current from '@a2a-js/sdk/client';
import * as legacy from 'a2a-sdk-v03/client';
import { fetchWith } from '../support/clients.ts';
import type { Target } from '../support/rpc.ts';

export interface SendOptions {
  /** Parts after the first, in the 1.0 shape. */
  parts?: any[];
  taskId?: string;
  contextId?: string;
  historyLength?: number;
  returnImmediately?: boolean;
}

export type Caller = Awaited<ReturnType<typeof currentCaller>>;

async function* mapped(events: AsyncIterable<any>, change: (event: any) => any) {
  for await (const event of events) yield change(event);
}

async function currentCaller({ baseUrl, bearer }: Target, Factory: any) {
  const transports = [new Factory({ fetchImpl: fetchWith(bearer) })];
  const client = await new current.ClientFactory({ transports }).createFromUrl(baseUrl);
  const requestOf = (
    text: string,
    { parts = [], taskId, contextId, ...configuration }: SendOptions,
  ) =>
    sdk.SendMessageRequest.fromJSON({
      message: {
        messageId: randomUUID(),
        role: 'ROLE_USER',
        parts: [{ text }, ...parts],
        taskId,
        contextId,
      },
      configuration,
    });
  const task = (result: any): any => sdk.Task.toJSON(result);
  const event = (result: any) => Object.values(sdk.StreamResponse.toJSON(result) as object)[0];
  const config = (result: any): any => sdk.TaskPushNotificationConfig.toJSON(result);
  const of = (request: object): any => ({ tenant: '', ...request });
  return {
    send: (text: string, options: SendOptions = {}) =>
      client.sendMessage(requestOf(text, options)).then(task),
    stream: (text: string, options: SendOptions = {}) =>
      mapped(client.sendMessageStream(requestOf(text, options)), event),
    subscribe: (id: string) => mapped(client.resubscribeTask(of({ id })), event),
    get: (id: string, historyLength?: number) =>
      client.getTask(of({ id, historyLength })).then(task),
    cancel: (id: string) => client.cancelTask(of({ id })).then(task),
    setPush: (taskId: string, given: object) =>
      client
        .createTaskPushNotificationConfig(
          sdk.TaskPushNotificationConfig.fromJSON({ taskId, ...given }),
        )
        .then(config),
    getPush: (taskId: string, id: string) =>
      client.getTaskPushNotificationConfig(of({ taskId, id })).then(config),
    listPush: async (taskId: string) =>
      (await client.listTaskPushNotificationConfig(of({ taskId }))).configs.map(config),
    deletePush: (taskId: string, id: string) =>
      client.deleteTaskPushNotificationConfig(of({ taskId, id })),
  };
}

function legacyPart({
  text,
  data,
  raw: bytes,
  url: uri,
  mediaType: mimeType,
  filename: name,
}: any) {
  if (text) return { kind: 'text', text };
  if (data) return { kind: 'data', data };
  return { kind: 'file', file: { ...(bytes ? { bytes } : { uri }), mimeType, name } };
}

async function legacyCaller({ baseUrl, bearer }: Target, Factory: any): Promise<Caller> {
  const transports = [new Factory({ fetchImpl: fetchWith(bearer) })];
  const client = await new legacy.ClientFactory({ transports }).createFromUrl(
    baseUrl,
    `${baseUrl}.well-known/agent-card.json`,
  );
  const paramsOf = (
    text: string,
    { parts = [], historyLength, returnImmediately, ...ids }: SendOptions,
  ): any => ({
    message: {
      kind: 'message',
      messageId: randomUUID(),
      role: 'user',
      parts: [{ text }, ...parts].map(legacyPart),
      ...ids,
    },
    configuration: { historyLength, blocking: !returnImmediately },
  });
  return {
    send: (text, options = {}) => client.sendMessage(paramsOf(text, options)),
    stream: (text, options = {}) => client.sendMessageStream(paramsOf(text, options)),
    subscribe: (id) => client.resubscribeTask({ id }),
    get: (id, historyLength) => client.getTask({ id, historyLength }),
    cancel: (id) => client.cancelTask({ id }),
    setPush: (taskId, pushNotificationConfig: any) =>
      client.setTaskPushNotificationConfig({ taskId, pushNotificationConfig }),
    getPush: (id, pushNotificationConfigId) =>
      client.getTaskPushNotificationConfig({ id, pushNotificationConfigId }),
    listPush: (id) => client.listTaskPushNotificationConfig({ id }),
    deletePush: (id, pushNotificationConfigId) =>
      client.deleteTaskPushNotificationConfig({ id, pushNotificationConfigId }),
  };
}

/** The official clients behind one face. Results are plain JSON, in each client's own dialect. */
export const CALLERS: Record<string, (target: Target) => Promise<Caller>> = {
  '1.0 over JSON-RPC': (target) => currentCaller(target, current.JsonRpcTransportFactory),
  '1.0 over HTTP+JSON': (target) => currentCaller(target, current.RestTransportFactory),
  '0.3 over JSON-RPC': (target) => legacyCaller(target, legacy.JsonRpcTransportFactory),
  '0.3 over HTTP+JSON': (target) => legacyCaller(target, legacy.RestTransportFactory),
};

export async function all<Item>(items: AsyncIterable<Item>) {
  const list: Item[] = [];
  for await (const item of items) list.push(item);
  return list;
}

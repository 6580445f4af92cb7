import { randomUUID } from 'node:crypto';
import { request } from 'undici';

export interface Target {
  baseUrl: string;
  bearer?: string;
  /** An end user's token. */
  user?: string;
}

/** Posts to an agent's JSON-RPC endpoint, as A2A 1.0 unless `headers` says otherwise. */
export async function post(
  { baseUrl, bearer, user }: Target,
  body: object | string | Uint8Array,
  headers: Record<string, string> = { 'a2a-version': '1.0' },
) {
  // Not `fetch`, which under load costs as much as the gateway's own work.
  const response = await request(`${baseUrl}a2a`, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      ...(bearer && { authorization: `Bearer ${bearer}` }),
      ...(user !== undefined && { 'handfast-user': user }),
      ...headers,
    },
    body: typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body),
  });
  const { result, error } = (await response.body.json()) as any;
  const received = new Headers(response.headers as Record<string, string>);
  return { status: response.statusCode, headers: received, result, error };
}

export const requestOf = (method: string, params?: object) => ({
  jsonrpc: '2.0',
  id: 1,
  method,
  params,
});

export const rpc = (target: Target, method: string, params?: object) =>
  post(target, requestOf(method, params));

export const messageOf = (text: string, rest: object = {}) => ({
  messageId: randomUUID(),
  role: 'ROLE_USER',
  parts: [{ text }],
  ...rest,
});

/** Sends text, and gives the task. */
export async function send(target: Target, text: string, configuration?: object) {
  const { result, error } = await rpc(target, 'SendMessage', {
    message: messageOf(text),
    configuration,
  });
  if (error) throw new Error(JSON.stringify(error));
  return result.task;
}

export const getTask = async (target: Target, id: string) =>
  (await rpc(target, 'GetTask', { id })).result;

export const stateOf = (task: any) => task?.status.state.replace('TASK_STATE_', '');

export const textOf = (task: any) =>
  task.status.message.parts.map(({ text }: any) => text).join('');

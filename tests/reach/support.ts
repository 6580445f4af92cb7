import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll } from 'vitest';
import { uniqueName } from '../support/admin.ts';
import { listen } from '../support/listener.ts';
import type { SharedGateway } from '../support/shared-gateway.ts';

/** Gives a function that has a server stopped when the file's tests are over. */
export function keeper() {
  const servers: { stop(): Promise<void> }[] = [];
  afterAll(() => Promise.all(servers.map((server) => server.stop())));
  return <Server extends (typeof servers)[number]>(server: Server) => (
    servers.push(server),
    server
  );
}

/** An origin at which nothing listens any more. */
export async function closedOrigin() {
  const server = await listen(() => {});
  await server.stop();
  return server.url;
}

export interface Desk {
  /** What the card says, beside a name. */
  card?: object;
  /** Where the card is, and where the agent answers. */
  prefix?: string;
  path?: string;
  speaks?: '1.0' | '0.3';
  admits?: (request: IncomingMessage) => boolean | Promise<boolean>;
}

const METHODS = {
  '1.0': { send: 'SendMessage', get: 'GetTask', cancel: 'CancelTask' },
  '0.3': { send: 'message/send', get: 'tasks/get', cancel: 'tasks/cancel' },
};

/** An agent whose card says whatever a test likes. It asks back for "ask", and works on "hold" for ever. */
export function deskOf(desk: Desk = {}) {
  const requests: { url?: string; headers: IncomingHttpHeaders; method?: string }[] = [];
  const texts: string[] = [];
  const states = new Map<string, string>();

  function answerTo({ method, params }: any) {
    const methods = METHODS[desk.speaks ?? '0.3'];
    const id = params.id ?? params.message?.taskId ?? randomUUID();
    if (method === methods.send) {
      const said = params.message.parts[0].text;
      texts.push(said);
      states.set(id, { ask: 'input-required', hold: 'working' }[said as string] ?? 'completed');
    } else if (method !== methods.get && method !== methods.cancel)
      return { error: { code: -32601, message: 'Method not found' } };
    if (!states.has(id)) return { error: { code: -32001, message: 'No such thing' } };
    if (method === methods.cancel) states.set(id, 'canceled');
    return { result: { kind: 'task', id, contextId: 'c', status: { state: states.get(id) } } };
  }

  async function handler(request: IncomingMessage, response: ServerResponse) {
    const { url, headers } = request;
    const body = JSON.parse((await text(request)) || '{}');
    requests.push({ url, headers, method: body.method });
    if (desk.admits && !(await desk.admits(request))) return response.writeHead(401).end();
    if (url === `${desk.prefix ?? ''}/.well-known/agent-card.json`)
      return response.end(JSON.stringify({ name: 'Desk', url: '/', ...desk.card }));
    if (url !== (desk.path ?? '/') || !body.method) return response.writeHead(404).end();
    return response.end(JSON.stringify({ jsonrpc: '2.0', id: body.id, ...answerTo(body) }));
  }
  const headersOf = (method: string) =>
    requests.filter((one) => one.method === method).map(({ headers }) => headers);
  return { desk, handler, requests, texts, headersOf };
}

export async function startDesk(desk: Desk = {}) {
  const agent = deskOf(desk);
  return { ...agent, ...(await listen(agent.handler)) };
}

/** Adds an agent as a runtime or as a peer, and gives the way to call it and to change it. */
export async function addAs(
  gateway: SharedGateway,
  kind: 'runtime' | 'peer',
  url: string,
  options: object = {},
) {
  const name = uniqueName(kind);
  if (kind === 'runtime') {
    const added = await gateway.api('/v1/agents', { name, upstream: url, ...options });
    const change = (changes: object) => gateway.request(`/v1/agents/${name}/refresh`, changes);
    return { ...(await gateway.connect(name)), name, added, endpoint: added.upstream, change };
  }
  await gateway.api('/v1/agents', { name });
  const added = await gateway.api('/v1/peers', { agent: name, url, ...options });
  const { key: bearer } = await gateway.api('/v1/api-keys', { role: 'agent', agent: name });
  const change = (changes: object) =>
    gateway.request('/v1/peers', { agent: name, url, ...changes });
  const { baseUrl, connectionId, endpoint } = added;
  return { baseUrl, bearer, connectionId, name, added, endpoint, change };
}

export const KINDS = ['runtime', 'peer'] as const;

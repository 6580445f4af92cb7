import { randomBytes, randomInt, randomUUID } from 'node:crypto';
import { Client } from 'undici';
import { RPC_HEADERS } from './servers/card.ts';
import { percentile } from './statistics.ts';
import type { Route, Target } from './targets/target.ts';

export const MESSAGE_BYTES = 1_024;
const REPLY_TIMEOUT_MS = 30_000;

export interface Load {
  connections: number;
  seconds: number;
}

export interface Figures {
  calls: number;
  /** Over the whole round, `catchUpMs` included. */
  callsPerSecond: number;
  p50Ms: number;
  p99Ms: number;
  catchUpMs: number;
}

interface Reply {
  id?: unknown;
  result?: { task?: { status?: { state?: string; message?: { parts?: { text?: string }[] } } } };
}

// Random, so that Postgres cannot compress a message to nothing.
const filler = randomBytes(MESSAGE_BYTES).toString('base64url');

function isEcho(answer: string, id: string, text: string): boolean {
  try {
    const reply = JSON.parse(answer) as Reply;
    const { state, message } = reply.result?.task?.status ?? {};
    return (
      reply.id === id && state === 'TASK_STATE_COMPLETED' && message?.parts?.[0]?.text === text
    );
  } catch {
    return false;
  }
}

/** Each connection sends its next message as soon as the last is answered. A bad reply throws. */
export async function runLoad(target: Target, load: Load, signal: AbortSignal): Promise<Figures> {
  const { origin, pathname: path } = new URL(target.url);
  const routes = (target.routes ?? [{ path, headers: {} }]).map((route) => ({
    path: route.path,
    headers: { ...RPC_HEADERS, ...route.headers },
  }));
  let turn = randomInt(routes.length);
  const timeouts = { headersTimeout: REPLY_TIMEOUT_MS, bodyTimeout: REPLY_TIMEOUT_MS };
  const clients = Array.from({ length: load.connections }, () => new Client(origin, timeouts));
  const latencies: number[] = [];

  async function call(client: Client): Promise<void> {
    const id = randomUUID();
    const text = id + filler.slice(id.length, MESSAGE_BYTES);
    const contextId = target.namesContexts ? id : undefined;
    const message = { messageId: id, contextId, role: 'ROLE_USER', parts: [{ text }] };
    const body = JSON.stringify({ jsonrpc: '2.0', id, method: 'SendMessage', params: { message } });
    const sent = performance.now();
    const route = routes[turn++ % routes.length] as Route;
    const response = await client.request({ method: 'POST', ...route, body });
    const answer = await response.body.text();
    latencies.push(performance.now() - sent);
    if (response.statusCode !== 200 || !isEcho(answer, id, text)) {
      const shown = answer.replaceAll(text, '(the text sent)').slice(0, 2_000);
      throw new Error(`Bad reply from ${target.name} (HTTP ${response.statusCode}): ${shown}`);
    }
  }

  const started = performance.now();
  const deadline = started + load.seconds * 1_000;
  try {
    await Promise.all(
      clients.map(async (client) => {
        do {
          signal.throwIfAborted();
          await call(client);
        } while (performance.now() < deadline);
      }),
    );
    const answered = performance.now();
    await target.catchUp?.(latencies.length);
    const finished = performance.now();
    return {
      calls: latencies.length,
      callsPerSecond: (latencies.length / (finished - started)) * 1_000,
      p50Ms: percentile(latencies, 50),
      p99Ms: percentile(latencies, 99),
      catchUpMs: finished - answered,
    };
  } finally {
    await Promise.all(clients.map((client) => client.destroy()));
  }
}

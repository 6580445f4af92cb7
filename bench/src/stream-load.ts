import { randomUUID } from 'node:crypto';
import { Client } from 'undici';
import { clock, RPC_HEADERS, type Script } from './servers/card.ts';
import { percentile } from './statistics.ts';
import type { Target } from './targets/target.ts';

const CHUNK = /"text":"(\d+) at ([\d.]+) "/g;

/** Streams whose agent writes as fast as they are taken. */
export const FLOOD = { streams: 100, chunks: 400, everyMs: 0, as: 'artifact' } as const;

export interface StreamFigures {
  /** Over the whole round, with the target's catch-up. */
  chunksPerSecond: number;
  /** From the agent's writing of a chunk to its arrival. */
  delayP50Ms: number;
  delayP99Ms: number;
  /** Of the last stream to open. */
  taskId: string;
}

/** Opens the streams at once, and reads each to its end. A chunk out of its place throws. */
export async function runStreams(
  target: Target,
  streams: number,
  script: Script,
  signal: AbortSignal,
): Promise<StreamFigures> {
  const { origin, pathname } = new URL(target.url);
  const { path = pathname, headers = {} } = target.routes?.[0] ?? {};
  const delays: number[] = [];
  let taskId = '';

  async function read(client: Client): Promise<void> {
    const message = { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ data: script }] };
    const call = { jsonrpc: '2.0', id: 1, method: 'SendStreamingMessage', params: { message } };
    const { body } = await client.request({
      method: 'POST',
      path,
      headers: { ...RPC_HEADERS, ...headers },
      body: JSON.stringify(call),
    });
    let [count, rest, last] = [0, '', ''];
    for await (const bytes of body) {
      signal.throwIfAborted();
      const text = rest + (bytes as Buffer).toString();
      const end = text.lastIndexOf('\n') + 1;
      const [whole, now] = [text.slice(0, end), clock()];
      if (!last) taskId = /"task":\{"id":"([^"]+)/.exec(whole)?.[1] ?? taskId;
      [rest, last] = [text.slice(end), whole.includes('data:') ? whole : last];
      for (const [, index, sentAt] of whole.matchAll(CHUNK)) {
        if (Number(index) !== count++) throw new Error(`${target.name} misplaced chunk ${index}.`);
        delays.push(now - Number(sentAt));
      }
    }
    if (count < script.chunks || !last.includes('TASK_STATE_COMPLETED'))
      throw new Error(`A stream of ${target.name} ended at chunk ${count}: ${last.slice(-500)}`);
  }

  const clients = Array.from({ length: streams }, () => new Client(origin));
  const started = performance.now();
  try {
    await Promise.all(clients.map(read));
    await target.catchUp?.(streams);
    return {
      chunksPerSecond: (delays.length / (performance.now() - started)) * 1_000,
      delayP50Ms: percentile(delays, 50),
      delayP99Ms: percentile(delays, 99),
      taskId,
    };
  } finally {
    await Promise.all(clients.map((client) => client.destroy()));
  }
}

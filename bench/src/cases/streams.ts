import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { Agent } from 'undici';
import type { BenchCase } from '../case.ts';
import { runLoad } from '../load.ts';
import { repeat } from '../repeat.ts';
import { RPC_HEADERS } from '../servers/card.ts';
import { linesOf } from '../table.ts';
import { startAgent } from '../targets/direct.ts';
import { Gateway } from '../targets/gateway.ts';

/** Open streams, each of a task that is running at the agent: their memory, and a new call's time. */
export const streams: BenchCase = async (sandbox, { quick }) => {
  const count = quick ? 1_000 : 5_000;
  const gateway = await Gateway.start(sandbox);
  const target = await gateway.targetOf('handfast', (await startAgent(sandbox)).url);
  const { path = '', headers } = target.routes?.[0] ?? {};
  const dispatcher = new Agent();
  sandbox.defer(() => dispatcher.destroy());

  let open = 0;
  async function openStream(): Promise<void> {
    const message = { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text: 'hold' }] };
    const { body } = await dispatcher.request({
      origin: target.url,
      path,
      method: 'POST',
      headers: { ...RPC_HEADERS, ...headers },
      body: JSON.stringify({
        jsonrpc: '2.0',
        id: 1,
        method: 'SendStreamingMessage',
        params: { message },
      }),
    });
    await once(body, 'data');
    open += 1;
    body.on('error', () => {}).on('close', () => (open -= 1));
  }
  async function sample(): Promise<{
    streams: number;
    memoryMb: number;
    p50Ms: number;
    p99Ms: number;
  }> {
    const { p50Ms, p99Ms } = await runLoad(target, { connections: 1, seconds: 10 }, sandbox.signal);
    return { streams: open, memoryMb: await gateway.memoryMb(), p50Ms, p99Ms };
  }

  // The heap's nursery grows to its full size under any load, and that is not the streams' cost.
  await runLoad(target, { connections: 64, seconds: 10 }, sandbox.signal);
  const before = await sample();
  await repeat([0, count], openStream);
  const after = await sample();
  if (open !== count) throw new Error(`${count - open} streams have ended.`);

  const kbPerStream = Math.round(((after.memoryMb - before.memoryMb) * 1_000) / count);
  return {
    report: { kbPerStream, before, after },
    table: [...linesOf([before, after]), `An open stream takes ${kbPerStream} KB.`].join('\n'),
  };
};

import { Client } from 'undici';
import type { BenchCase } from '../case.ts';
import { runLoad } from '../load.ts';
import { RPC_HEADERS, type Script } from '../servers/card.ts';
import { percentile } from '../statistics.ts';
import { FLOOD, runStreams } from '../stream-load.ts';
import { linesOf } from '../table.ts';
import { startBaseline } from '../targets/baseline.ts';
import { startAgent } from '../targets/direct.ts';
import { Gateway } from '../targets/gateway.ts';
import { startServer, type Target } from '../targets/target.ts';

const READS = 50;
const LISTED = 7;

const updates = (chunks: number): Script => ({ chunks, everyMs: 0, as: 'status' });

/** The median time of one read, after as many to warm up. */
async function readMs({ url, routes }: Target, method: string, params: object): Promise<number> {
  const { path = '', headers } = routes?.[0] ?? {};
  const client = new Client(new URL(url).origin);
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
  const times = [];
  for (let read = 0; read < 2 * READS; read++) {
    const started = performance.now();
    const request = { method: 'POST', path, headers: { ...RPC_HEADERS, ...headers }, body };
    const answer = await (await client.request(request)).body.text();
    times.push(performance.now() - started);
    if (!answer.includes('TASK_STATE_COMPLETED')) throw new Error(`${method} gave ${answer}`);
  }
  await client.close();
  return percentile(times.slice(READS), 50);
}

/** Token streams: a chunk's delay, the time of one long stream, and reading its task afterwards. */
export const tokens: BenchCase = async (sandbox, { quick }) => {
  const { signal } = sandbox;
  const gateway = await Gateway.start(sandbox);
  const plain = await gateway.targetOf('plain', (await startAgent(sandbox)).url);
  const chatty = await startServer(sandbox, 'chatty-agent');
  await gateway.call('addAgent', { name: 'chatty', upstream: new URL(chatty).origin });

  await runLoad(plain, { connections: 64, seconds: quick ? 3 : 10 }, signal);
  const { p50Ms: loneCallMs } = await runLoad(plain, { connections: 1, seconds: 2 }, signal);
  const paced = await gateway.callerOf('chatty', 'paced');
  const script: Script = { chunks: quick ? 100 : 400, everyMs: 50, as: 'artifact' };
  // Longer than the gateway keeps room for the caller above.
  await runStreams(paced, 100, { ...script, chunks: 220 }, signal);
  const { delayP50Ms, delayP99Ms } = await runStreams(paced, 100, script, signal);

  const lengths = [];
  for (const chunks of quick ? [5_000, 20_000] : [25_000, 100_000]) {
    const { chunksPerSecond } = await runStreams(paced, 1, updates(chunks), signal);
    lengths.push({ statusUpdates: chunks, perSecond: chunksPerSecond });
  }

  const reads = [];
  for (const chunks of [1, quick ? 2_000 : 20_000]) {
    const caller = await gateway.callerOf('chatty', `reader-${chunks}`);
    const { taskId: id } = await runStreams(caller, LISTED, updates(chunks), signal);
    reads.push({
      statusUpdates: chunks,
      getTaskMs: await readMs(caller, 'GetTask', { id, historyLength: 0 }),
      listTasksMs: await readMs(caller, 'ListTasks', { historyLength: 0 }),
    });
  }
  const baseline = await startBaseline(sandbox, chatty);
  const floods = [];
  for (const target of [paced, baseline]) {
    const { chunksPerSecond } = await runStreams(target, quick ? 10 : FLOOD.streams, FLOOD, signal);
    floods.push({ target: target === paced ? 'handfast' : 'baseline', chunksPerSecond });
  }
  const delay = { loneCallMs, delayP50Ms, delayP99Ms };
  return {
    report: { delay, lengths, reads, floods },
    table: [[delay], lengths, reads, floods].map((rows) => linesOf(rows).join('\n')).join('\n\n'),
  };
};

import type { BenchCase } from '../case.ts';
import { measure, PLANS } from '../measure.ts';
import { reportOf, tableOf } from '../report.ts';
import { spreadOf } from '../statistics.ts';
import { FLOOD, runStreams } from '../stream-load.ts';
import { startBaseline } from '../targets/baseline.ts';
import { startAgent } from '../targets/direct.ts';
import { Gateway, RECORDS_PER_CALL } from '../targets/gateway.ts';
import { startServer } from '../targets/target.ts';
import { startRealistic } from '../targets/workload.ts';

/** Governed calls through Handfast, against the SDK's own server and against the bare agent. */
function inProcesses(count: 1 | 6): BenchCase {
  return async (sandbox, { quick }) => {
    const plan = quick ? PLANS.quick : PLANS.full;
    console.error('Starting the agent, the baseline and Handfast');
    const direct = await startAgent(sandbox);
    const baseline = await startBaseline(sandbox, direct.url);
    const gateway = await Gateway.start(sandbox, count);
    const handfast = await gateway.targetOf('handfast', direct.url);
    const realistic = await startRealistic(sandbox, direct.url, count);
    const emptyBytes = await gateway.storedBytes();
    const emptyRecords = await gateway.settle();
    const rounds = await measure([handfast, realistic, baseline, direct], plan, sandbox.signal);
    const calls = ((await gateway.settle()) - emptyRecords) / RECORDS_PER_CALL;
    const bytesPerCall = Math.round(((await gateway.storedBytes()) - emptyBytes) / calls);

    console.error('Streaming');
    const upstream = new URL(await startServer(sandbox, 'chatty-agent')).origin;
    await gateway.call('addAgent', { name: 'chatty', upstream });
    const reader = await gateway.callerOf('chatty', 'reader');
    const floods = [];
    // Warming up outlasts the room that the gateway keeps for the caller above.
    for (const warmUntil = performance.now() + 10_000; floods.length < plan.rounds;) {
      const isWarm = performance.now() > warmUntil;
      const { chunksPerSecond } = await runStreams(reader, FLOOD.streams, FLOOD, sandbox.signal);
      if (isWarm) floods.push(chunksPerSecond);
    }
    const report = reportOf(rounds, plan, { bytesPerCall, chunksPerSecond: spreadOf(floods) });
    return { report, table: tableOf(report) };
  };
}

export const throughput = inProcesses(1);
export const processes = inProcesses(6);

import type { BenchCase } from '../case.ts';
import { measure, PLANS } from '../measure.ts';
import { reportOf, tableOf } from '../report.ts';
import { startBaseline } from '../targets/baseline.ts';
import { startAgent } from '../targets/direct.ts';
import { Gateway } from '../targets/gateway.ts';

/** Governed calls through Handfast, against the SDK's own server and against the bare agent. */
function inProcesses(count: 1 | 6): BenchCase {
  return async (sandbox, { quick }) => {
    const plan = quick ? PLANS.quick : PLANS.full;
    console.error('Starting the agent, the baseline and Handfast');
    const direct = await startAgent(sandbox);
    const baseline = await startBaseline(sandbox, direct.url);
    const handfast = await (await Gateway.start(sandbox, count)).targetOf('handfast', direct.url);
    const report = reportOf(
      await measure([handfast, baseline, direct], plan, sandbox.signal),
      plan,
    );
    return { report, table: tableOf(report) };
  };
}

export const throughput = inProcesses(1);
export const processes = inProcesses(6);

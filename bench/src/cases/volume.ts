import type { BenchCase } from '../case.ts';
import { compare } from '../compare.ts';
import { copyCalls } from '../copied-calls.ts';
import { runLoad } from '../load.ts';
import { PLANS } from '../measure.ts';
import { linesOf } from '../table.ts';
import { startAgent } from '../targets/direct.ts';
import { Gateway } from '../targets/gateway.ts';

const SIZES = {
  full: { calls: 1_000_000, seconds: 600 },
  quick: { calls: 30_000, seconds: 20 },
};
const STEP = { connections: 64, seconds: 5 };
const SAMPLES = 10;

/** Memory and storage under steady load, and then throughput with much stored. */
export const volume: BenchCase = async (sandbox, { quick }) => {
  const size = quick ? SIZES.quick : SIZES.full;
  const { url } = await startAgent(sandbox);
  const gateway = await Gateway.start(sandbox);
  const filled = await gateway.targetOf('filled', url);
  const emptyBytes = await gateway.storedBytes();

  const steps: object[] = [];
  let [calls, seconds] = [0, 0];
  while (seconds < size.seconds) {
    const figures = await runLoad(filled, STEP, sandbox.signal);
    [calls, seconds] = [calls + figures.calls, seconds + STEP.seconds];
    steps.push({
      seconds,
      calls,
      callsPerSecond: figures.callsPerSecond,
      memoryMb: await gateway.memoryMb(),
    });
    if (steps.length % 12 === 0) console.error(`${calls} calls are stored`);
  }
  const bytesPerCall = Math.round(((await gateway.storedBytes()) - emptyBytes) / calls);

  const times = Math.ceil(size.calls / calls);
  await copyCalls(gateway, times - 1);
  const storedCalls = calls * times;

  // Otherwise its code would be better optimised than the empty gateway's.
  await gateway.restart();
  const empty = await (await Gateway.start(sandbox)).targetOf('empty', url);
  const { report, table } = await compare(
    [empty, filled],
    quick ? PLANS.quick : PLANS.full,
    sandbox.signal,
  );
  const every = Math.ceil(steps.length / SAMPLES);
  const sampled = steps.filter((_, at) => (steps.length - 1 - at) % every === 0);
  return {
    report: { ...report, bytesPerCall, storedCalls, steps },
    table: [
      ...linesOf(sampled),
      '',
      table,
      `The filled gateway holds ${storedCalls} calls, of ${bytesPerCall} bytes each.`,
    ].join('\n'),
  };
};

import { join } from 'node:path';
import type { BenchCase } from '../case.ts';
import { compare } from '../compare.ts';
import { runLoad } from '../load.ts';
import { PLANS } from '../measure.ts';
import { millisecondsOf } from '../repeat.ts';
import type { Sandbox } from '../sandbox.ts';
import { linesOf } from '../table.ts';
import { startAgent } from '../targets/direct.ts';
import { BIN, Gateway, RECORDS_PER_CALL } from '../targets/gateway.ts';

const SIZES = {
  full: { calls: 1_000_000, seconds: 600, exportsAt: [100_000, 1_000_000] },
  quick: { calls: 30_000, seconds: 0, exportsAt: [10_000, 40_000] },
};
const STEP = { connections: 64, seconds: 5 };
const SAMPLES = 10;

/** Makes a command end its output with a line that holds its peak memory in KiB. */
const REPORT_PEAK = `--import=data:text/javascript,${encodeURIComponent(
  "process.on('exit', () => console.log('peak', process.resourceUsage().maxRSS))",
)}`;

/** Exports all that there is, then verifies and replays it. Each time includes the start-up. */
async function audit(sandbox: Sandbox, gateway: Gateway): Promise<object[]> {
  const file = join(await sandbox.folder(), 'export.jsonl');
  const { key } = await gateway.call('showLedgerKey', {});
  const results = [];
  for (const words of [
    ['export', '--out', file],
    ['verify', file, '--key', key],
    ['replay', file, '--key', key],
  ]) {
    let printed = '';
    const ms = await millisecondsOf(async () => {
      printed = await sandbox.run([REPORT_PEAK, BIN, 'audit', ...words, '--json'], gateway.env);
    });
    const [json = '', peak] = printed.split(/^peak /m);
    const { records } = JSON.parse(json) as { records: number };
    results.push({
      command: words[0],
      records,
      recordsPerSecond: Math.round((records / ms) * 1_000),
      peakMb: Number(peak) * 1.024e-3,
    });
  }
  return results;
}

/** Steady load until much is stored: memory, storage, offline checks, and throughput at the end. */
export const volume: BenchCase = async (sandbox, { quick }) => {
  const size = quick ? SIZES.quick : SIZES.full;
  const { url } = await startAgent(sandbox);
  const gateway = await Gateway.start(sandbox);
  const filled = await gateway.targetOf('filled', url);
  const emptyBytes = await gateway.storedBytes();

  const [steps, audits] = [[] as object[], [] as object[]];
  const due = [...size.exportsAt];
  let [calls, seconds] = [0, 0];
  while (calls < size.calls || seconds < size.seconds) {
    const figures = await runLoad(filled, STEP, sandbox.signal);
    [calls, seconds] = [calls + figures.calls, seconds + STEP.seconds];
    steps.push({
      seconds,
      calls,
      callsPerSecond: figures.callsPerSecond,
      memoryMb: await gateway.memoryMb(),
    });
    if (steps.length % 12 === 0) console.error(`${calls} calls are stored`);
    if (calls * RECORDS_PER_CALL < (due[0] ?? Infinity)) continue;
    due.shift();
    audits.push(...(await audit(sandbox, gateway)));
  }
  const bytesPerCall = Math.round(((await gateway.storedBytes()) - emptyBytes) / calls);

  const empty = await (await Gateway.start(sandbox)).targetOf('empty', url);
  const { report, table } = await compare(
    [empty, filled],
    quick ? PLANS.quick : PLANS.full,
    sandbox.signal,
  );
  const every = Math.ceil(steps.length / SAMPLES);
  const sampled = steps.filter((_, at) => (steps.length - 1 - at) % every === 0);
  return {
    report: { ...report, bytesPerCall, steps, audits },
    table: [
      ...linesOf(sampled),
      '',
      ...linesOf(audits),
      '',
      table,
      `A call stores ${bytesPerCall} bytes.`,
    ].join('\n'),
  };
};

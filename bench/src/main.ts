import { availableParallelism, constants, cpus, platform, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import type { BenchCase } from './case.ts';
import { evidence } from './cases/evidence.ts';
import { fleet, workload } from './cases/fleet.ts';
import { idle } from './cases/idle.ts';
import { neighbours, overload } from './cases/neighbours.ts';
import { registry } from './cases/registry.ts';
import { spread } from './cases/spread.ts';
import { startup } from './cases/startup.ts';
import { streams } from './cases/streams.ts';
import { processes, throughput } from './cases/throughput.ts';
import { tokens } from './cases/tokens.ts';
import { volume } from './cases/volume.ts';
import { Sandbox } from './sandbox.ts';

const CASES: Record<string, BenchCase> = {
  throughput,
  processes,
  spread,
  volume,
  evidence,
  streams,
  tokens,
  neighbours,
  overload,
  registry,
  fleet,
  workload,
  idle,
  startup,
};

function readArguments(): { run: BenchCase; quick?: boolean; json?: boolean } {
  try {
    const { values, positionals } = parseArgs({
      options: { quick: { type: 'boolean' }, json: { type: 'boolean' } },
      allowPositionals: true,
    });
    const name = positionals.join(' ') || 'throughput';
    const run = Object.hasOwn(CASES, name) ? CASES[name] : undefined;
    if (!run) throw new Error(`There is no benchmark named ${name}.`);
    return { run, ...values };
  } catch (error) {
    const usage = `npm run bench -- [${Object.keys(CASES).join('|')}] [--quick] [--json]`;
    console.error(`${(error as Error).message}\nUsage: ${usage}`);
    process.exit(2);
  }
}

const { run, quick = false, json } = readArguments();
const sandbox = new Sandbox();

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => {
    process.exitCode = 128 + constants.signals[signal];
    sandbox.abort(new Error(`Interrupted by ${signal}.`));
  });
}
process.on('uncaughtException', (error) => sandbox.abort(error));

try {
  const { report, table } = await run(sandbox, { quick });
  const machine = `${cpus()[0]?.model}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, ${platform()}, Node ${process.version}`;
  console.log(json ? JSON.stringify({ ...report, machine }, null, 2) : `${machine}\n${table}`);
} catch (error) {
  const cause: unknown = sandbox.signal.aborted ? sandbox.signal.reason : error;
  console.error(`The benchmark stopped. ${cause instanceof Error ? cause.message : String(cause)}`);
  process.exitCode ??= 1;
} finally {
  await sandbox.close();
}

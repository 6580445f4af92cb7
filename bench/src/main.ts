import { constants } from 'node:os';
import { parseArgs } from 'node:util';
import { measure, PLANS } from './measure.ts';
import { reportOf, tableOf } from './report.ts';
import { Sandbox } from './sandbox.ts';
import { startBaseline } from './targets/baseline.ts';
import { startAgent } from './targets/direct.ts';
import { startHandfast } from './targets/handfast.ts';

function readOptions(): { quick?: boolean; json?: boolean } {
  try {
    return parseArgs({ options: { quick: { type: 'boolean' }, json: { type: 'boolean' } } }).values;
  } catch (error) {
    console.error(`${(error as Error).message}\nUsage: npm run bench [-- --quick] [--json]`);
    process.exit(2);
  }
}

const { quick, json } = readOptions();
const plan = quick ? PLANS.quick : PLANS.full;
const sandbox = new Sandbox();

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => {
    process.exitCode = 128 + constants.signals[signal];
    sandbox.abort(new Error(`Interrupted by ${signal}.`));
  });
}
process.on('uncaughtException', (error) => sandbox.abort(error));

try {
  console.error('Starting the agent, the baseline and Handfast');
  const direct = await startAgent(sandbox);
  const baseline = await startBaseline(sandbox, direct.url);
  const handfast = await startHandfast(sandbox, direct.url);
  const rounds = await measure([handfast, baseline, direct], plan, sandbox.signal);
  const report = reportOf(rounds, plan);
  console.log(json ? JSON.stringify(report, null, 2) : tableOf(report));
} catch (error) {
  const cause: unknown = sandbox.signal.aborted ? sandbox.signal.reason : error;
  console.error(`The benchmark stopped. ${cause instanceof Error ? cause.message : String(cause)}`);
  process.exitCode ??= 1;
} finally {
  await sandbox.close();
}

import { randomInt } from 'node:crypto';
import { Command, InvalidArgumentError } from 'commander';
import { roundOf, STRAINS } from './faults.ts';
import { randomOf } from './random.ts';
import { type FaultResult, LOGS_FOLDER, runChaos } from './run.ts';

const RATE = 20;
const RESUME_WITHIN_MS = 10_000;
const MAX_ROUNDS = 50;
const CASES_SHOWN = 5;

function roundsOf(text: string) {
  const rounds = Number(text);
  if (Number.isInteger(rounds) && rounds >= 1 && rounds <= MAX_ROUNDS) return rounds;
  throw new InvalidArgumentError(`It must be a whole number from 1 to ${MAX_ROUNDS}.`);
}

function filterOf(text: string, earlier?: (name: string) => boolean) {
  const only = (name: string) => name.toLowerCase().includes(text.trim().toLowerCase());
  if ([...roundOf(randomOf('')), ...STRAINS].some(({ name }) => only(name)))
    return (name: string) => only(name) || !!earlier?.(name);
  throw new InvalidArgumentError("No fault's name has that in it.");
}

const { seed, rounds, only, json } = new Command('npm run chaos --')
  .description('Puts two replicas of each service through faults under load, on loopback.')
  .option('--seed <seed>', 'fixes the faults and calls', (text) => text.trim(), `${randomInt(1e6)}`)
  .option('--rounds <count>', 'how often each part is made to fail', roundsOf, 2)
  .option(
    '--only <text>',
    'inflict only the faults with this in their names (repeatable)',
    filterOf,
  )
  .option('--json', 'print one JSON value')
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts();

function printFault({ name, resumeMs, failedAttempts, note }: FaultResult) {
  const time = resumeMs === null ? 'never' : `${(resumeMs / 1000).toFixed(1)} s`;
  const retries = Object.values(failedAttempts).reduce((sum, count) => sum + count, 0);
  console.log(name.padEnd(26), time.padStart(8), `${retries}`.padStart(8), note ? ` ${note}` : '');
}

if (!json) {
  console.log(`Seed ${seed}, ${RATE} calls a second.\n`);
  console.log('Fault'.padEnd(26), ' Resumed', ' Retries');
}
const report = await runChaos({
  seed,
  rounds,
  only,
  rate: RATE,
  resumeWithinMs: RESUME_WITHIN_MS,
  onFault: json ? undefined : printFault,
});

if (json) console.log(JSON.stringify(report, null, 2));
else {
  const { outcomes, ...counts } = report.counts;
  console.log();
  for (const [name, count] of Object.entries({ ...counts, ...outcomes })) {
    console.log(name.padEnd(26), `${count}`.padStart(8));
  }
  console.log();
  for (const check of report.checks) {
    const cases = report.violations[check] ?? [];
    console.log(cases.length === 0 ? `pass ${check}` : `FAIL ${check} (${cases.length})`);
    for (const text of cases.slice(0, CASES_SHOWN)) console.log(`       ${text}`);
  }
  console.log(`\nEach process's log is in ${LOGS_FOLDER}.`);
}
process.exitCode = Object.keys(report.violations).length > 0 ? 1 : 0;

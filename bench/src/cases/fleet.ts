import { cpus } from 'node:os';
import { join } from 'node:path';
import { apply, write } from '../applying.ts';
import type { BenchCase } from '../case.ts';
import { compare } from '../compare.ts';
import { PLANS } from '../measure.ts';
import { linesOf } from '../table.ts';
import { startAgent } from '../targets/direct.ts';
import { Gateway } from '../targets/gateway.ts';
import { startWorkload } from '../targets/workload.ts';

const AGENTS_IN_TEAM = 20;

/** Of the whole machine, so that the command, Postgres and NATS all count. */
function cpuSeconds(): number {
  const busy = cpus().map(({ times: { user, nice, sys, irq } }) => user + nice + sys + irq);
  return busy.reduce((sum, ms) => sum + ms) / 1_000;
}

/** `apply` on a folder with a file for each team: to an empty gateway, and then again. */
export const fleet: BenchCase = async (sandbox, { quick }) => {
  const teams = quick ? 5 : 50;
  const upstream = new URL((await startAgent(sandbox)).url).origin;
  const [gateway, folder] = [await Gateway.start(sandbox), await sandbox.folder()];
  for (let team = 0; team < teams; team++) {
    const owner = `team-${team}`;
    await write(join(folder, `${owner}.yaml`), {
      agents: Array.from({ length: AGENTS_IN_TEAM }, (_, n) => ({
        name: `${owner}-${n}`,
        owner,
        upstream,
      })),
      agreements: [{ name: owner, agents: { owner }, peers: { owner } }],
    });
  }

  const runs = [];
  for (const action of ['create', 'unchanged']) {
    const [started, used] = [performance.now(), cpuSeconds()];
    const entries = (await apply(sandbox, gateway, folder))[action];
    if (entries !== teams * (AGENTS_IN_TEAM + 1))
      throw new Error(`Only ${entries} entries had the action ${action}.`);
    await gateway.settle();
    runs.push({
      action,
      entries,
      seconds: (performance.now() - started) / 1_000,
      cpuSeconds: cpuSeconds() - used,
    });
  }
  return {
    report: { agents: teams * AGENTS_IN_TEAM, teams, runs },
    table: linesOf(runs).join('\n'),
  };
};

/** Calls by a workload's token under an agreement, against calls by a connection's bearer. */
export const workload: BenchCase = async (sandbox, { quick }) => {
  const { url } = await startAgent(sandbox);
  const bearer = await (await Gateway.start(sandbox)).targetOf('bearer', url);

  return compare(
    [bearer, await startWorkload(sandbox, 'workload', url)],
    quick ? PLANS.quick : PLANS.full,
    sandbox.signal,
  );
};

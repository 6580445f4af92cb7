import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ROOT } from '../support/command.ts';
import { exportOf } from '../support/evidence.ts';
import { temporaryFolder } from '../support/gateway.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { brokenIn, compare } from './compare.ts';
import type { Fault, Scene } from './fault.ts';
import { roundOf, STRAINS } from './faults.ts';
import { type Load, startLoad } from './load.ts';
import { NATS_NODES } from './nats-cluster.ts';
import { awaitEndOfTasks, readEvents, readLedger, readTaps, readTasks } from './observe.ts';
import { randomOf } from './random.ts';
import { startReaper } from './reaper.ts';
import { timeToResume, upToCalm } from './resumption.ts';
import { type Site, startSite } from './site.ts';
import { patiently, retried, until } from '../support/until.ts';

export const LOGS_FOLDER = 'artifacts/chaos';

export interface Plan {
  seed: string;
  rounds: number;
  /** Calls a second. A second's worth without a failure shows that service has resumed. */
  rate: number;
  resumeWithinMs: number;
  /** Which faults to inflict, by their names. */
  only?: (name: string) => boolean;
  onFault?: (result: FaultResult) => void;
}

export type FaultResult = Awaited<ReturnType<typeof endure>>;

const isTimed = ({ resumeWithinMs }: Plan) => resumeWithinMs < Infinity;

function tally(items: string[]) {
  const counts: Record<string, number> = {};
  for (const item of items) counts[item] = (counts[item] ?? 0) + 1;
  return counts;
}

async function endure({ name, inflict }: Fault, scene: Scene, rate: number) {
  const { exchanges } = scene.load;
  const began = performance.now();
  const { since, mend, harm, note } = await inflict(scene);
  const inflicted = performance.now();
  const calm = await patiently(() => upToCalm(exchanges, inflicted, rate));
  const during = (calm ?? exchanges).filter(({ endedAt = Infinity }) => endedAt > began);
  await mend?.();
  return {
    name,
    resumeMs: calm ? timeToResume(during, since) : null,
    failedAttempts: tally(during.flatMap(({ failures }) => failures)),
    harm,
    note,
  };
}

async function settle({ site, load }: Scene, rate: number) {
  await site.allServing();
  const mended = performance.now();
  await patiently(() => upToCalm(load.exchanges, mended, rate));
}

async function test(site: Site, agent: SdkAgent, load: Load, plan: Plan) {
  const { seed, rounds, rate, resumeWithinMs } = plan;
  const pairing = await retried(() => site.pair(agent.url));
  const scene = { site, load, random: randomOf(`${seed} faults`), callee: pairing.callee };
  load.pairings.add(pairing);
  await until('calls are answered', () => upToCalm(load.exchanges, 0, rate));

  const faults: FaultResult[] = [];
  const all = [...Array.from({ length: rounds }, () => roundOf(scene.random)).flat(), ...STRAINS];
  for (const fault of all.filter(({ name }) => plan.only?.(name) ?? true)) {
    // Where time counts, the mending of one fault must not slow the recovery from the next.
    if (isTimed(plan)) await settle(scene, rate);
    const result = await endure(fault, scene, rate);
    faults.push(result);
    plan.onFault?.(result);
    if (result.resumeMs === null) break;
  }

  await settle(scene, rate);
  load.pairings.clear();
  await patiently(load.isIdle);
  await retried(() => awaitEndOfTasks(site));

  const { calls, revokes } = load;
  const events = await retried(() => readEvents(site));
  const [readable, ledger, taps] = await Promise.all([
    retried(() => readTasks(pairing, calls)),
    retried(() => exportOf(site)).then(readLedger),
    readTaps(site, events),
  ]);
  const claims = events
    .filter(({ type }) => type === 'handfast.tasks.TaskSubmitted.v1')
    .map(({ data, time }) => ({ ...data, at: Date.parse(time) }));
  const [delivered, surprises] = [agent.texts(), [...load.errors, ...site.surprises]];
  const checks = compare(
    { calls, readable, delivered, claims, revokes, ledger, taps, faults, surprises },
    { resumeWithinMs, copies: NATS_NODES },
  );

  const counts = {
    messages: calls.length,
    acknowledged: calls.filter(({ told }) => told.length > 0).length,
    refused: calls.filter(({ refused }) => refused).length,
    retries: load.exchanges.flatMap(({ failures }) => failures).length,
    delivered: delivered.length,
    outcomes: tally(ledger.outcomes.map(({ state, reason }) => reason ?? state.toLowerCase())),
    records: ledger.records,
    replayed: ledger.reproduced,
    tapped: taps.reduce((sum, { tapped }) => sum + tapped.length, 0),
  };
  return { seed, faults, counts, checks: Object.keys(checks), violations: brokenIn(checks) };
}

async function saveLogs({ replicas, nats }: Site) {
  const folder = join(ROOT, LOGS_FOLDER);
  await mkdir(folder, { recursive: true });
  for (const { name, log } of [...replicas, ...nats]) {
    await writeFile(join(folder, `${name}.log`), log);
  }
}

/** Starts a site, puts it through the faults under load, and compares what each party saw. */
export async function runChaos(plan: Plan) {
  const folder = await temporaryFolder();
  const reaper = startReaper(folder);
  const agent = await startSdkAgent();
  try {
    const site = await startSite(folder, reaper, isTimed(plan));
    const load = startLoad(site, agent, randomOf(`${plan.seed} load`), plan.rate);
    return await test(site, agent, load, plan).finally(
      () => (load.stop(), site.postgres.proxy.stop(), saveLogs(site)),
    );
  } finally {
    await Promise.all([reaper.reap(), agent.stop()]);
  }
}

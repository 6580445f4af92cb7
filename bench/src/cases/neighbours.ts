import { setTimeout as sleep } from 'node:timers/promises';
import { BUS_SERVICES } from '@handfast/contracts';
import type { BenchCase } from '../case.ts';
import { MESSAGE_BYTES, runLoad } from '../load.ts';
import { type Habit, startNeighbour, type Tally } from '../neighbour.ts';
import type { Sandbox } from '../sandbox.ts';
import { percentile } from '../statistics.ts';
import { linesOf } from '../table.ts';
import { startAgent } from '../targets/direct.ts';
import { Gateway } from '../targets/gateway.ts';
import { startServer, type Target } from '../targets/target.ts';

const LARGE = 9_000_000;
/** The quiet caller starts a call this often, answered or not, so a stall counts for its length. */
const QUIET_EVERY_MS = 100;
/** A heavy caller's sockets are accepted one at a time, and it is not at full strength until then. */
const SETTLE_MS = 5_000;
/** Longer than a large call waits between its records. */
const CALM_MS = 12_000;

const BUSY: Habit[] = [
  { name: '1,000 loops of 1 KB', does: 'loops', count: 1_000, bytes: MESSAGE_BYTES },
  { name: '4 loops of 9 MB', does: 'loops', count: 4, bytes: LARGE },
  { name: '500 busy streams', does: 'streams', count: 500, bytes: 1 },
];
const GREEDY: Habit[] = [
  { name: '300 unfinished uploads of 9 MB', does: 'uploads', count: 300, bytes: LARGE },
  { name: '40 sends of 9 MB', does: 'sends', count: 40, bytes: LARGE },
  { name: '10 stalled readers of 30 MB', does: 'reads', count: 10, bytes: 10_000_000 },
  { name: '15 unanswered sends of 9 MB', does: 'holds', count: 15, bytes: LARGE },
  { name: '4,500 unanswered sends of 1 KB', does: 'holds', count: 4_500, bytes: MESSAGE_BYTES },
  { name: '6 callers filling every limit', does: 'starts', count: 4, bytes: LARGE, connections: 6 },
];

/** A gateway with a quiet caller, a refusal of whom stops the benchmark. */
class Street {
  private neighbours = 0;

  private constructor(
    private readonly sandbox: Sandbox,
    private readonly gateway: Gateway,
    readonly quiet: Target,
  ) {}

  static async of(sandbox: Sandbox, gateway: Gateway): Promise<Street> {
    const routes = [await gateway.pairEcho((await startAgent(sandbox)).url)];
    const upstream = new URL(await startServer(sandbox, 'chatty-agent')).origin;
    await gateway.call('addAgent', { name: 'chatty', upstream });
    return new Street(sandbox, gateway, { name: 'handfast', url: gateway.publicUrl, routes });
  }

  /** Gives the function that stops the heavy caller, and tells how it has fared. */
  async moveIn(habit: Habit): Promise<() => Promise<Tally>> {
    console.error(`Beside ${habit.name}`);
    const stops: (() => Promise<Tally>)[] = [];
    while (stops.length < (habit.connections ?? 1)) {
      const name = `heavy-${(this.neighbours += 1)}`;
      await this.gateway.call('addAgent', { name });
      const paired = await this.gateway.pair(habit.does === 'streams' ? 'chatty' : 'echo', name);
      const route = habit.does === 'uploads' ? { ...paired, headers: {} } : paired;
      stops.push(await startNeighbour(this.sandbox, this.quiet.url, route, habit));
    }
    return async () =>
      (await Promise.all(stops.map((stop) => stop()))).reduce((sum, tally) => ({
        served: sum.served + tally.served,
        refused: sum.refused + tally.refused,
      }));
  }

  /** A caller's large calls go on after it has left, and would count against the next. */
  async awaitCalm(): Promise<void> {
    for (let before = -1, records = 0; records !== before;) {
      await sleep(CALM_MS, undefined, { signal: this.sandbox.signal });
      [before, records] = [records, await this.gateway.settle()];
    }
  }

  async timeQuietCaller(seconds: number): Promise<{ p50Ms: number; p99Ms: number }> {
    const { sandbox } = this;
    const calls: Promise<number>[] = [];
    while (calls.length < (seconds * 1_000) / QUIET_EVERY_MS) {
      calls.push(
        runLoad(this.quiet, { connections: 1, seconds: 0 }, sandbox.signal).then(
          ({ p50Ms }) => p50Ms,
          (error: Error) => (sandbox.abort(error), NaN),
        ),
      );
      await sleep(QUIET_EVERY_MS, undefined, { signal: sandbox.signal });
    }
    const times = await Promise.all(calls);
    sandbox.signal.throwIfAborted();
    return { p50Ms: percentile(times, 50), p99Ms: percentile(times, 99) };
  }
}

/** Callers that use up time. */
export const neighbours: BenchCase = async (sandbox, { quick }) => {
  const seconds = quick ? 8 : 20;
  const street = await Street.of(sandbox, await Gateway.start(sandbox));
  await runLoad(street.quiet, { connections: 64, seconds }, sandbox.signal);
  const alone = await street.timeQuietCaller(seconds);
  const rows = [{ beside: 'nobody', ...alone, times: 1, served: 0, refused: 0 }];
  for (const habit of BUSY) {
    const stop = await street.moveIn(habit);
    await sleep(SETTLE_MS, undefined, { signal: sandbox.signal });
    const beside = await street.timeQuietCaller(seconds);
    const times = beside.p50Ms / alone.p50Ms;
    rows.push({ beside: habit.name, ...beside, times, ...(await stop()) });
    if (habit.bytes === LARGE) await street.awaitCalm();
  }
  return { report: { rows }, table: linesOf(rows).join('\n') };
};

/** Callers that use up memory. Each service has a process, as in the manifests. */
export const overload: BenchCase = async (sandbox, { quick }) => {
  const seconds = quick ? 8 : 20;
  const gateway = await Gateway.start(sandbox, 6);
  const street = await Street.of(sandbox, gateway);
  async function measure(beside: string, times = 1): Promise<object> {
    const row: Record<string, unknown> = {
      beside,
      ...(await street.timeQuietCaller(seconds * times)),
    };
    for (const name of ['ingress', ...BUS_SERVICES]) row[name] = await sandbox.peakMibOf(name);
    return row;
  }
  const rows = [{ ...(await measure('nobody')), served: 0, refused: 0 }];
  for (const habit of GREEDY) {
    // A process's peak cannot be taken back.
    await gateway.restart();
    const stop = await street.moveIn(habit);
    rows.push({ ...(await measure(habit.name, habit.connections && 3)), ...(await stop()) });
  }
  return { report: { rows }, table: linesOf(rows).join('\n') };
};

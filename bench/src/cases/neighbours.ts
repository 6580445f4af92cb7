import { loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BenchCase } from '../case.ts';
import { MESSAGE_BYTES, runLoad } from '../load.ts';
import { type Habit, startNeighbour } from '../neighbour.ts';
import { percentile } from '../statistics.ts';
import { linesOf } from '../table.ts';
import { startAgent } from '../targets/direct.ts';
import { Gateway } from '../targets/gateway.ts';
import { type Route, startServer } from '../targets/target.ts';

const LARGE = 9_000_000;
/** The quiet caller starts a call this often, answered or not, so a stall counts for its length. */
const QUIET_EVERY_MS = 100;

const SETTLE_MS = 5_000;

const BUSY: Habit[] = [
  { name: '1,000 loops of 1 KB', does: 'loops', count: 1_000, bytes: MESSAGE_BYTES },
  { name: '4 loops of 9 MB', does: 'loops', count: 4, bytes: LARGE },
  { name: '500 busy streams', does: 'streams', count: 500, bytes: 1 },
];
const GREEDY: Habit[] = [
  { name: '300 unfinished uploads of 9 MB', does: 'uploads', count: 300, bytes: LARGE },
  { name: '40 sends of 9 MB', does: 'sends', count: 40, bytes: LARGE },
  { name: '10 stalled readers of 27 MB', does: 'reads', count: 10, bytes: LARGE },
  { name: '20 unanswered sends of 9 MB', does: 'holds', count: 20, bytes: LARGE },
  { name: '4,500 unanswered sends of 1 KB', does: 'holds', count: 4_500, bytes: MESSAGE_BYTES },
];

/** Times a quiet caller beside each heavy one. A refusal of the quiet one stops the benchmark. */
const beside =
  (habits: Habit[], { startsAfresh }: { startsAfresh: boolean }): BenchCase =>
  async (sandbox, { quick }) => {
    const seconds = quick ? 8 : 20;
    const gateway = await Gateway.start(sandbox);
    const { publicUrl: url } = gateway;
    const routes = [await gateway.pairEcho((await startAgent(sandbox)).url)];
    const quiet = { name: 'handfast', url, routes };
    const upstream = new URL(await startServer(sandbox, 'chatty-agent')).origin;
    await gateway.call('addAgent', { name: 'chatty', upstream });

    async function routeFor({ does }: Habit, name: string): Promise<Route> {
      await gateway.call('addAgent', { name });
      const route = await gateway.pair(does === 'streams' ? 'chatty' : 'echo', name);
      return does === 'uploads' ? { ...route, headers: {} } : route;
    }
    async function watch(): Promise<{ p50Ms: number; p99Ms: number; peakMb: number }> {
      const [calls, sizes]: [Promise<number>[], Promise<number>[]] = [[], []];
      const seen = (figure: Promise<number>): Promise<number> =>
        figure.catch((error: Error) => (sandbox.abort(error), NaN));
      for (let index = 0; index < (seconds * 1_000) / QUIET_EVERY_MS; index += 1) {
        const call = runLoad(quiet, { connections: 1, seconds: 0 }, sandbox.signal);
        calls.push(seen(call.then(({ p50Ms }) => p50Ms)));
        if (index % 3 === 0) sizes.push(seen(gateway.memoryMb()));
        await sleep(QUIET_EVERY_MS, undefined, { signal: sandbox.signal });
      }
      const [times, peakMb] = [await Promise.all(calls), Math.max(...(await Promise.all(sizes)))];
      sandbox.signal.throwIfAborted();
      return { p50Ms: percentile(times, 50), p99Ms: percentile(times, 99), peakMb };
    }

    if (!startsAfresh) await runLoad(quiet, { connections: 64, seconds }, sandbox.signal);
    const alone = await watch();
    const rows = [
      { beside: 'nobody', ...alone, times: 1, served: 0, refused: 0, load: loadavg()[0] },
    ];
    for (const [index, habit] of habits.entries()) {
      console.error(`Beside ${habit.name}`);
      // A process keeps the memory that it has once had.
      if (startsAfresh) await gateway.restart();
      const stop = await startNeighbour(
        sandbox,
        url,
        await routeFor(habit, `heavy-${index}`),
        habit,
      );
      // Its sockets are accepted one at a time. Only memory is at its worst meanwhile.
      if (!startsAfresh) await sleep(SETTLE_MS);
      const figures = await watch();
      const times = figures.p50Ms / alone.p50Ms;
      rows.push({ beside: habit.name, ...figures, times, ...(await stop()), load: loadavg()[0] });
    }
    return { report: { rows }, table: linesOf(rows).join('\n') };
  };

/** Callers that use up time. */
export const neighbours: BenchCase = beside(BUSY, { startsAfresh: false });
/** Callers that use up memory. */
export const overload: BenchCase = beside(GREEDY, { startsAfresh: true });

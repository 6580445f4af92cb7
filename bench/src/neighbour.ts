import { freePort } from '@handfast/local-servers';
import { request } from 'undici';
import type { Sandbox } from './sandbox.ts';
import { inCheckout, type Route } from './targets/target.ts';

/** What a heavy caller does, how many times at once, and with messages of what size. */
export interface Habit {
  name: string;
  does: 'loops' | 'streams' | 'sends' | 'holds' | 'starts' | 'uploads' | 'reads';
  count: number;
  bytes: number;
  /** It does all that on each of these. One, if not given. */
  connections?: number;
}

/** Its requests, or for streams the events that it got. */
export interface Tally {
  served: number;
  refused: number;
}

/** Gives the function that stops it, and tells how it has fared. */
export async function startNeighbour(
  sandbox: Sandbox,
  origin: string,
  { path, headers }: Route,
  habit: Habit,
): Promise<() => Promise<Tally>> {
  const port = await freePort();
  const readyUrl = `http://127.0.0.1:${port}`;
  const stop = await sandbox.serve({
    name: habit.name,
    command: [inCheckout('bench/dist/neighbour.js')],
    env: { PORT: `${port}`, PLAN: JSON.stringify({ url: origin + path, headers, habit }) },
    readyUrl,
  });
  return async () => {
    const tally = (await (await request(readyUrl)).body.json()) as Tally;
    await stop();
    return tally;
  };
}

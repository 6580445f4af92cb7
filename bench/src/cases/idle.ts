import { setTimeout as delay } from 'node:timers/promises';
import type { BenchCase } from '../case.ts';
import { runLoad } from '../load.ts';
import { startAgent } from '../targets/direct.ts';
import { Gateway } from '../targets/gateway.ts';

/** Postgres takes up to this long to count what an idle session has done. */
const SETTLE_MS = 12_000;

/** What a gateway asks of Postgres once its calls have stopped. */
export const idle: BenchCase = async (sandbox, { quick }) => {
  const { signal } = sandbox;
  // A whole number of the beats on which idle jobs run, or the count would depend on when it began.
  const seconds = quick ? 20 : 60;
  const gateway = await Gateway.start(sandbox);
  const target = await gateway.targetOf('handfast', (await startAgent(sandbox)).url);
  await runLoad(target, { connections: 1, seconds: 1 }, signal);
  await delay(SETTLE_MS, undefined, { signal });
  const before = await gateway.transactions();
  await delay(seconds * 1_000, undefined, { signal });
  const perSecond = ((await gateway.transactions()) - before) / seconds;
  return {
    report: { transactionsPerSecond: perSecond },
    table: `An idle gateway runs ${perSecond.toFixed(1)} transactions a second.`,
  };
};

import type { BenchCase } from '../case.ts';
import { compare } from '../compare.ts';
import { PLANS } from '../measure.ts';
import { repeat } from '../repeat.ts';
import { startAgent } from '../targets/direct.ts';
import { Gateway } from '../targets/gateway.ts';

const CONNECTIONS_PER_AGENT = 10;

/** Calls that take many connections in turn, against calls on one. */
export const spread: BenchCase = async (sandbox, { quick }) => {
  const agents = quick ? 100 : 1_000;
  const { url } = await startAgent(sandbox);
  const one = await (await Gateway.start(sandbox)).targetOf('one', url);

  console.error(`Adding ${agents} agents and their connections`);
  const gateway = await Gateway.start(sandbox);
  const nameOf = (index: number): string => `agent-${index % agents}`;
  await repeat([0, agents], (index) =>
    gateway.call('addAgent', { name: nameOf(index), upstream: new URL(url).origin }),
  );
  const routes = await repeat([0, agents * CONNECTIONS_PER_AGENT], (index) =>
    gateway.pair(nameOf(index), nameOf(index + 1 + Math.floor(index / agents))),
  );
  const many = await gateway.targetOf(`${routes.length}`, url, routes);
  // Long enough for every connection to have been used before the rounds begin.
  const plan = quick ? PLANS.quick : { ...PLANS.full, warmUpCalls: 20_000 };
  return compare([one, many], plan, sandbox.signal);
};

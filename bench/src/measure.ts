import { type Figures, type Load, runLoad } from './load.ts';
import type { Target } from './targets/target.ts';

const CASES = ['concurrent', 'sequential'] as const;
export type CaseName = (typeof CASES)[number];

export interface Plan {
  rounds: number;
  /** V8 optimises a function after so many runs, so a slow machine needs longer. */
  warmUpCalls: number;
  cases: Record<CaseName, Load>;
}

export const PLANS = {
  full: {
    rounds: 6,
    warmUpCalls: 10_000,
    cases: {
      concurrent: { connections: 64, seconds: 8 },
      sequential: { connections: 1, seconds: 1.5 },
    },
  },
  quick: {
    rounds: 3,
    warmUpCalls: 6_000,
    cases: {
      concurrent: { connections: 64, seconds: 3 },
      sequential: { connections: 1, seconds: 0.4 },
    },
  },
} satisfies Record<string, Plan>;

export interface Round extends Figures {
  target: string;
  case: CaseName;
}

export async function measure(
  targets: Target[],
  plan: Plan,
  signal: AbortSignal,
): Promise<Round[]> {
  console.error('Warming up');
  for (const target of targets) {
    for (let calls = 0; calls < plan.warmUpCalls;) {
      calls += (await runLoad(target, { ...plan.cases.concurrent, seconds: 2 }, signal)).calls;
      await target.tune?.();
    }
  }

  const rounds: Round[] = [];
  for (let round = 1; round <= plan.rounds; round++) {
    console.error(`Round ${round} of ${plan.rounds}`);
    // The order alternates, so that no target always runs in the wake of the same neighbour.
    const order = round % 2 === 1 ? targets : targets.toReversed();
    for (const name of CASES) {
      for (const target of order) {
        const figures = await runLoad(target, plan.cases[name], signal);
        rounds.push({ target: target.name, case: name, ...figures });
      }
    }
  }
  return rounds;
}

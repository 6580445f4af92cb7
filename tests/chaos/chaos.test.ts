import { expect, it } from 'vitest';
import { STRAINS } from './faults.ts';
import { runChaos } from './run.ts';

it('keeps its promises through every fault, under load', { timeout: 600_000 }, async () => {
  // Here service only has to resume. `npm run chaos` judges how soon.
  const plan = { seed: 'ci', rounds: 1, rate: 10, resumeWithinMs: Infinity };
  // The strains are slow, and have tests of their own.
  const only = (name: string) => !STRAINS.some((strain) => strain.name === name);
  const { faults, counts, violations } = await runChaos({ ...plan, only });

  expect(violations).toEqual({});
  expect(faults).toHaveLength(14);
  expect(counts.outcomes.completed).toBeGreaterThan(100);
  expect(counts.refused).toBeGreaterThan(0);
});

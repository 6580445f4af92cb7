export interface Spread {
  median: number;
  min: number;
  max: number;
}

/** Interpolates between the two closest ranks, so the 50th is the usual median. */
export function percentile(values: readonly number[], percent: number): number {
  const sorted = Float64Array.from(values).sort();
  const rank = ((sorted.length - 1) * percent) / 100;
  const [below, above] = [sorted[Math.floor(rank)], sorted[Math.ceil(rank)]];
  if (below === undefined || above === undefined) {
    throw new RangeError(`There is no percentile ${percent} of ${values.length} values.`);
  }
  return below + (above - below) * (rank % 1);
}

export function spreadOf(values: readonly number[]): Spread {
  return {
    median: percentile(values, 50),
    min: percentile(values, 0),
    max: percentile(values, 100),
  };
}

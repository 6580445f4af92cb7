import type { Sandbox } from './sandbox.ts';

/** One benchmark. It gives its figures twice: for `--json`, and for people. */
export type BenchCase = (
  sandbox: Sandbox,
  options: { quick: boolean },
) => Promise<{ report: object; table: string }>;

/** The drills that CI runs however late it is. */
export const ESSENTIAL =
  /\/tests\/(crash|evidence\/erasure|fleet|stopping-calls|upgrade\/upgrade)\.test\.ts$/;

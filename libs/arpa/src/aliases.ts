const MAX_STEPS = 8;

export type AliasOutcome =
  | ['resolved', name: string]
  | ['conflict', 'alias_conflict' | 'alias_loop']
  | ['indeterminate', 'alias_depth_exceeded'];

/** Follows bindings until a name has none. */
export async function followAlias(
  start: string,
  targetsOf: (name: string) => string[] | Promise<string[]>,
): Promise<AliasOutcome> {
  const seen = new Set<string>();
  for (let name = start; seen.size <= MAX_STEPS;) {
    if (seen.has(name)) return ['conflict', 'alias_loop'];
    seen.add(name);
    const [target, other] = new Set(await targetsOf(name));
    if (target === undefined) return ['resolved', name];
    if (other !== undefined) return ['conflict', 'alias_conflict'];
    name = target;
  }
  return ['indeterminate', 'alias_depth_exceeded'];
}

import type { PolicyJson } from '@cedar-policy/cedar-wasm/nodejs';

/**
 * Cedar recurses once for each level. Its frames grow when V8 optimises it, and a main thread's
 * stack then holds about 100. The services' threads have four times the stack.
 */
export const MAX_LEVELS = 50;

/**
 * How deeply Cedar recurses to evaluate a statement's conditions, at most.
 * Runs in the trial's thread, as its source text, so it can refer to nothing outside itself.
 */
export function levelsOf({ conditions }: PolicyJson): number {
  function levels(expression: unknown): number {
    if (typeof expression !== 'object' || expression === null) return 0;
    const [operator, operands] = Object.entries(expression)[0] as [string, object];
    if (operator === 'Value' || operator === 'Var') return 0;
    if (operator === 'like' || operator === 'has')
      return 1 + levels((operands as { left: unknown }).left);
    // Cedar reads `a is T in b` as `a is T && a in b`. Nested, that would take exponential time.
    if (operator === 'is' && 'in' in operands && 'left' in operands)
      return 2 + Math.max(2 * levels(operands.left), levels(operands.in));
    // Cedar reads these as the negation of another comparison.
    const own = ['!=', '>', '>='].includes(operator) ? 2 : 1;
    return own + Math.max(0, ...Object.values(operands).map(levels));
  }
  // The clauses are joined by `&&`, and an `unless` is a negation.
  const clauses = conditions.map(({ kind, body }) => levels(body) + (kind === 'unless' ? 1 : 0));
  return Math.max(0, ...clauses) + Math.max(0, clauses.length - 1);
}

const permitWhen = (condition: string): string =>
  `permit (principal, action, resource) when { ${condition} };`;
const nest = (open: string, core: string, close: string, times: number): string =>
  open.repeat(times) + core + close.repeat(times);

const alternatives = (count: number): string => `${'context.no || '.repeat(count)}true`;
const branches = (count: number): string => nest('if false then false else ', 'true', '', count);

/**
 * Each way to make Cedar recurse, with the largest size that the limits allow. All of them permit a
 * request whose context is `{ no: false }`.
 */
export const SHAPES: Record<string, { largest: number; of: (size: number) => string }> = {
  alternatives: { largest: 49, of: (size) => permitWhen(alternatives(size)) },
  sums: { largest: 49, of: (size) => permitWhen(`${'0 + '.repeat(size)}0 == 0`) },
  branches: { largest: 50, of: (size) => permitWhen(branches(size)) },
  conditions: {
    largest: 50,
    of: (size) => permitWhen(nest('if ', 'true', ' then true else true', size)),
  },
  methods: {
    largest: 47,
    of: (size) => permitWhen(`datetime("2030-01-01")${'.toDate()'.repeat(size)} == 0 || true`),
  },
  clauses: {
    largest: 49,
    of: (size) => `permit (principal, action, resource)${' unless { context.no }'.repeat(size)};`,
  },
  negations: { largest: 25, of: (size) => permitWhen(nest('!!(', 'true', ')', size)) },
  comparisons: { largest: 25, of: (size) => permitWhen(nest('0 != (', 'true', ')', size)) },
  'type tests': {
    largest: 4,
    of: (size) =>
      permitWhen(
        `${nest('(if ', 'principal', ' is Agent in resource then principal else resource)', size)} is Agent`,
      ),
  },
  'branches in parentheses': {
    largest: 31,
    of: (size) => permitWhen(nest('(', branches(50), ')', size)),
  },
  'alternatives in records': {
    largest: 31,
    of: (size) => permitWhen(`${nest('{a: ', alternatives(17), '}', size)} has a`),
  },
  'branches in sets': {
    largest: 31,
    of: (size) => permitWhen(`${nest('[', branches(17), ']', size)} != []`),
  },
  'branches in arguments': {
    largest: 30,
    of: (size) => permitWhen(nest('[true].contains(', branches(20), ')', size)),
  },
};

const SECOND = 1_000;
const DAY = 86_400 * SECOND;

const DURATION_UNITS: [RegExp, number][] = [
  [/^(ms|millis(econds?)?)$/, 1],
  [/^(s|secs?|seconds?)$/, SECOND],
  [/^(m|mins?|minutes?)$/, 60 * SECOND],
  [/^(h|hrs?|hours?)$/, 3_600 * SECOND],
  [/^(d|days?)$/, DAY],
  [/^(w|weeks?)$/, 7 * DAY],
  [/^(y|years?)$/, 365 * DAY],
];

const SIZE_UNITS: [RegExp, number][] = [
  [/^(b|bytes?)?$/, 1],
  [/^kb$/, 1e3],
  [/^mb$/, 1e6],
  [/^gb$/, 1e9],
  [/^kib?$/, 2 ** 10],
  [/^mib?$/, 2 ** 20],
  [/^gib?$/, 2 ** 30],
];

function parseQuantity(text: string, units: [RegExp, number][]): number | undefined {
  const [, amount, unit] = /^(\d+(?:\.\d+)?)\s*([a-z]*)$/.exec(text.trim().toLowerCase()) ?? [];
  if (unit === undefined) return undefined;
  const factor = units.find(([pattern]) => pattern.test(unit))?.[1];
  return factor && Math.round(Number(amount) * factor);
}

/** Milliseconds in text such as `30d`, `1.5 h` or `90 seconds`. The unit is required. */
export function parseDuration(text: string): number | undefined {
  return parseQuantity(text, DURATION_UNITS);
}

/** Bytes in text such as `10MiB`, `500 kB` or `1024`. */
export function parseSize(text: string): number | undefined {
  return parseQuantity(text, SIZE_UNITS);
}

/** In the largest unit that leaves no remainder. They are given from the largest down. */
function formatQuantity(amount: number, units: Record<string, number>): string {
  const [unit, factor] = Object.entries(units).find(([, one]) => amount % one === 0) ?? ['', 1];
  return `${amount / factor}${unit}`;
}

export function formatDuration(ms: number): string {
  return formatQuantity(ms, { d: DAY, h: 3_600 * SECOND, m: 60 * SECOND, s: SECOND, ms: 1 });
}

export function formatSize(bytes: number): string {
  return formatQuantity(bytes, { GiB: 2 ** 30, MiB: 2 ** 20, KiB: 2 ** 10 });
}

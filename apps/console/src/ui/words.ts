export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** `under_investigation` and `BearerDisclosed` as words. */
export function sentenceOf(code: string): string {
  const words = code.replace(/(?<=[a-z])(?=[A-Z])|[_-]/g, ' ').toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export const numberOf = (value: number): string => value.toLocaleString('en');

export const countOf = (count: number, noun: string): string =>
  `${numberOf(count)} ${noun}${count === 1 ? '' : 's'}`;

export function durationOf(ms: number): string {
  if (ms < 1_000) return `${Math.round(ms)} ms`;
  if (ms < MINUTE_MS) return `${Number((ms / 1_000).toFixed(1))} s`;
  return `${numberOf(Math.round(ms / MINUTE_MS))} min`;
}

export function relativeTimeOf(time: string, now: number): string {
  const ahead = Date.parse(time) - now;
  const distance = Math.abs(ahead);
  if (distance < MINUTE_MS) return ahead > 5_000 ? 'in under a minute' : 'just now';
  const [size, unit] =
    distance < HOUR_MS
      ? [MINUTE_MS, 'minute']
      : distance < 2 * DAY_MS
        ? [HOUR_MS, 'hour']
        : [DAY_MS, 'day'];
  const span = countOf(Math.round(distance / size), unit);
  return ahead > 0 ? `in ${span}` : `${span} ago`;
}

/** Shows the characters that would reorder or hide in the text around them. */
export const revealed = (text: string): string =>
  text.replace(
    /[\p{Bidi_Control}\u200b\u2060\u{e0000}-\u{e007f}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );

/** What was typed, with commas or line ends between the items. */
export const listOf = (text = ''): string[] =>
  text.split(/[,\n]/).flatMap((item) => item.trim() || []);

/** One argument of a POSIX shell, whatever it holds. */
export const shellWordOf = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

const UNITS = [
  ['day', 86_400],
  ['hour', 3_600],
  ['minute', 60],
] as const;

/** In the largest unit that gives it exactly. */
export function spanOf(seconds: number): string {
  const [unit, size] = UNITS.find(([, length]) => seconds % length === 0) ?? ['second', 1];
  return countOf(seconds / size, unit);
}

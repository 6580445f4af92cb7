import { countOf } from '../ui/words.ts';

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

export const NAMES_HINT =
  'Put commas or spaces between them, and "quotes" round a name with a space.';

/** A name that is signed wrongly matches nothing, so whatever people part names with parts them. */
export const namesOf = (text = ''): string[] =>
  [...text.matchAll(/["“]([^"“”]*)["”]|[^\s,;"“”]+/g)].flatMap(
    ([bare, quoted]) => (quoted ?? bare).trim() || [],
  );

/** What `namesOf` reads back. */
export const textOfNames = (names: string[]): string =>
  names.map((name) => (/[\s,;]/.test(name) ? `"${name}"` : name)).join(', ');

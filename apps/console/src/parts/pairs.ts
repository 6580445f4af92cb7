export type Pair = [key: string, value: string];

const linesOf = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || []);

/** One `key=value` on each line. Only the first `=` divides, so a value may hold anything. */
export function pairsOf(text = ''): Pair[] {
  return linesOf(text).map((line) => {
    const [key = '', ...value] = line.split('=');
    return [key.trim().toLowerCase(), value.join('=').trim()];
  });
}

export const textOfPairs = (pairs: Pair[]): string =>
  pairs.map((pair) => pair.join('=')).join('\n');

/** Why the text cannot be read, or else nothing. */
export function faultInPairs(text: string, mayRepeat = false): string {
  const bare = linesOf(text).find((line) => line.indexOf('=') < 1);
  if (bare) return `"${bare}" needs a name and then an = sign.`;
  const keys = pairsOf(text).map(([key]) => key);
  const twice = mayRepeat ? undefined : keys.find((key, index) => keys.indexOf(key) < index);
  return twice ? `${twice} is given twice.` : '';
}

/** Longer than any name that is looked for. */
const MAX_COMPARED_LENGTH = 32;

/** The edits from one text to another, of which swapping two neighbours is one. */
function distanceOf(a: string, b: string): number {
  const rows: number[][] = [];
  const at = (i: number, j: number): number =>
    i === 0 || j === 0 ? i + j : (rows[i]?.[j] as number);
  for (let i = 1; i <= a.length; i += 1) {
    const row: number[] = (rows[i] = []);
    for (let j = 1; j <= b.length; j += 1) {
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      row[j] = Math.min(
        at(i - 1, j) + 1,
        at(i, j - 1) + 1,
        at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]),
        isSwap ? at(i - 2, j - 2) + 1 : Infinity,
      );
    }
  }
  return at(a.length, b.length);
}

/** The name that was most likely meant. It `isClose` if a slip of the hand explains the difference. */
export function nearestOf(
  typed: string,
  names: string[],
): { name: string; isClose: boolean } | undefined {
  const text = typed.slice(0, MAX_COMPARED_LENGTH).toLowerCase();
  const [best] = names
    .map((name) => ({ name, distance: distanceOf(text, name.toLowerCase()) }))
    .sort((a, b) => a.distance - b.distance);
  return best && { name: best.name, isClose: best.distance <= Math.ceil(best.name.length / 8) };
}

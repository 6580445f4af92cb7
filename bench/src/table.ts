export function aligned(rows: string[][]): string[] {
  const width = (column: number): number =>
    Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) =>
    row
      .map((text, column) => text.padEnd(width(column)))
      .join('  ')
      .trimEnd(),
  );
}

/** One line for each of some like records, under the names of their members. */
export function linesOf(records: object[]): string[] {
  const cell = (value: unknown): string =>
    typeof value === 'number' ? `${Number(value.toFixed(2))}` : String(value);
  return aligned([
    Object.keys(records[0] ?? {}),
    ...records.map((one) => Object.values(one).map(cell)),
  ]);
}

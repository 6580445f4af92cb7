import { escapeText } from './escape.ts';

/** Escapes every cell and pads it to the width of its column. */
export function columns(rows: string[][]): string[] {
  const escaped = rows.map((row) => row.map(escapeText));
  const widths: number[] = [];
  for (const row of escaped) {
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  }
  // The last cell is never padded, so one very long value does not widen every row.
  return escaped.map((row) =>
    row
      .map((cell, column) => (column < row.length - 1 ? cell.padEnd(widths[column] ?? 0) : cell))
      .join('  ')
      .trimEnd(),
  );
}

/** An aligned table, with no line end after its last row. */
export function table(headers: string[], rows: string[][]): string {
  return columns([headers, ...rows]).join('\n');
}

/** Labelled values, one a line. Those without a value are left out. */
export function fields(values: Record<string, string | undefined>): string[] {
  return columns(
    Object.entries(values).flatMap(([label, value]) => (value ? [[`${label}:`, value]] : [])),
  );
}

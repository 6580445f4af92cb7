import { VisuallyHidden } from '@mantine/core';
import type { MouseEvent, ReactNode } from 'react';

export interface Column<Row> {
  head: string;
  cell: (row: Row) => ReactNode;
  /** `extra` is left out of a narrow window. `end` is as small as it can be, on the right. */
  kind?: 'extra' | 'end' | 'extra end';
  /** For a column of buttons, whose heading only a screen reader needs. */
  unheaded?: boolean;
}

interface Props<Row> {
  rows: Row[];
  columns: Column<Row>[];
  keyOf: (row: Row) => string;
}

/** A click anywhere in a row is a click on its `data-opens` element, which a keyboard can reach. */
function openRow({ target, currentTarget }: MouseEvent): void {
  const clicked = target as Element;
  if (!currentTarget.contains(clicked) || clicked.closest('a, button')) return;
  if (getSelection()?.isCollapsed === false) return;
  currentTarget.querySelector<HTMLElement>('[data-opens]')?.click();
}

export function Table<Row>({ rows, columns, keyOf }: Props<Row>): ReactNode {
  return (
    <table className="table">
      <thead>
        <tr>
          {columns.map(({ head, kind, unheaded }) => (
            <th key={head} className={kind}>
              {unheaded ? <VisuallyHidden>{head}</VisuallyHidden> : head}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)} onClick={openRow}>
            {columns.map(({ head, kind, cell }) => (
              <td key={head} className={kind}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

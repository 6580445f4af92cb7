import { Button, Group } from '@mantine/core';
import { type ComponentProps, type ReactNode, useState } from 'react';
import { numberOf } from '../ui/words.ts';
import { Table } from './table.tsx';

const AT_A_TIME = 25;

/** A table of an answer that came whole, and may be too long to draw at once. */
export function FirstRows<Row>({ rows, ...table }: ComponentProps<typeof Table<Row>>): ReactNode {
  const [shown, setShown] = useState(AT_A_TIME);
  return (
    <div className="pages">
      <Table rows={rows.slice(0, shown)} {...table} />
      {rows.length > shown && (
        <Group className="pager" justify="space-between">
          <span className="dim small">
            {shown} of {numberOf(rows.length)}
          </span>
          <Button variant="default" size="xs" onClick={() => setShown(shown + AT_A_TIME)}>
            Show more
          </Button>
        </Group>
      )}
    </div>
  );
}

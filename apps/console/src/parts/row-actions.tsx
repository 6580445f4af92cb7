import { Group } from '@mantine/core';
import type { ReactNode } from 'react';

/** The buttons at the end of a table's row. */
export function RowActions({ children }: { children: ReactNode }): ReactNode {
  return (
    <Group gap="xs" justify="end" className="row-actions">
      {children}
    </Group>
  );
}

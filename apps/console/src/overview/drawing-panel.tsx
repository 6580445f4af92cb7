import { Button, Group } from '@mantine/core';
import { useDisclosure, useElementSize } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { Panel } from '../ui/layout.tsx';

interface Props {
  title: string;
  actions?: ReactNode;
  /** The same facts, for those who cannot use the drawing. */
  table: ReactNode;
  /** Shown in place of both. */
  instead?: ReactNode;
  children: (width: number) => ReactNode;
}

function Measured({ children }: Pick<Props, 'children'>): ReactNode {
  const { ref, width } = useElementSize();
  return (
    <div ref={ref} className="drawing">
      {children(width || 320)}
    </div>
  );
}

export function DrawingPanel({ title, actions, table, instead, children }: Props): ReactNode {
  const [asTable, { toggle }] = useDisclosure();
  const label = asTable ? 'Show as chart' : 'Show as table';
  return (
    <Panel
      title={title}
      flush={asTable || Boolean(instead)}
      actions={
        <Group gap="xs">
          {!instead && (
            <Button
              variant="subtle"
              c="dimmed"
              color="gray"
              fw={400}
              size="compact-xs"
              aria-label={`${label}: ${title}`}
              onClick={toggle}
            >
              {label}
            </Button>
          )}
          {actions}
        </Group>
      }
    >
      {instead ||
        (asTable ? (
          <div className="scrolls" tabIndex={0} role="group" aria-label={title}>
            {table}
          </div>
        ) : (
          <Measured>{children}</Measured>
        ))}
    </Panel>
  );
}

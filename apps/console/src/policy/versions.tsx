import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { List } from '../parts/list.tsx';
import { Panel } from '../ui/layout.tsx';
import { Status } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';

export function InForce({ observe }: { observe: boolean }): ReactNode {
  return observe ? <Status value="observed" /> : <Status value="active" label="In force" />;
}

export function Versions({
  name,
  load,
}: {
  name: string;
  load: (source: string) => void;
}): ReactNode {
  return (
    <Panel title="Versions" flush>
      <List
        operation="listGuardrailVersions"
        input={{ name }}
        size={5}
        keyOf={({ version }) => `${version}`}
        empty={null}
        columns={[
          {
            head: 'Version',
            cell: ({ version, inForce, observe }) => (
              <>
                {version}&ensp;{inForce && <InForce observe={observe} />}
              </>
            ),
          },
          { head: 'By', kind: 'extra', cell: ({ setBy }) => setBy && <Written text={setBy} /> },
          { head: 'Saved', kind: 'end', cell: ({ setAt }) => <Time at={setAt} /> },
          {
            head: 'Text',
            unheaded: true,
            kind: 'end',
            cell: ({ source, version }) => (
              <Button
                size="compact-xs"
                variant="default"
                aria-label={`Load version ${version}`}
                onClick={() => load(source)}
              >
                Load
              </Button>
            ),
          },
        ]}
      />
    </Panel>
  );
}

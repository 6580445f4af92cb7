import type { GuardrailVersion } from '@handfast/contracts';
import { Actor } from '../parts/actor.tsx';
import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Party } from '../parts/links.tsx';
import { Aside, List } from '../parts/list.tsx';
import { Panel } from '../ui/layout.tsx';
import { Status } from '../ui/status.tsx';
import { Time } from '../ui/time.tsx';

export function Standing({ inForce, observe }: GuardrailVersion): ReactNode {
  if (!inForce) return <Status value="removed" />;
  return observe ? <Status value="observed" /> : <Status value="active" label="In force" />;
}

export function Guarded({ agent }: GuardrailVersion): ReactNode {
  return agent ? <Party did={agent} /> : 'All agents';
}

interface Props {
  name: string;
  load: (version: GuardrailVersion) => void;
}

export function Versions({ name, load }: Props): ReactNode {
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
            cell: (one) => (
              <>
                {one.version}&ensp;
                {one.inForce ? (
                  <Standing {...one} />
                ) : (
                  one.observe && <span className="dim small">observed</span>
                )}
              </>
            ),
          },
          { head: 'Guards', cell: (one) => <Guarded {...one} /> },
          {
            head: 'Saved',
            cell: ({ setAt, setBy }) => (
              <>
                <Time at={setAt} />
                <Aside>{setBy && <Actor id={setBy} />}</Aside>
              </>
            ),
          },
          {
            head: 'Text',
            unheaded: true,
            kind: 'end',
            cell: (one) => (
              <Button
                size="compact-xs"
                variant="default"
                aria-label={`Load version ${one.version}`}
                onClick={() => load(one)}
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

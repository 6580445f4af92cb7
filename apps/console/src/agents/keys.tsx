import type { AgentKeys } from '@handfast/contracts';
import { NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import { Action, SMALL } from '../parts/action.tsx';
import { Aside } from '../parts/list.tsx';
import { Table } from '../parts/table.tsx';
import { Panel } from '../ui/layout.tsx';
import { Status } from '../ui/status.tsx';
import { Fingerprint } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';

const OVERLAPS = [
  { value: '86400', label: 'For 24 hours' },
  { value: '0', label: 'Not at all: it has leaked' },
];

export function KeysPanel({ keys: { name, owner, keys } }: { keys: AgentKeys }): ReactNode {
  const rotate = keys.some(
    ({ status, heldBy }) => status === 'current' && heldBy === 'gateway',
  ) && (
    <Action
      operation="rotateAgentKey"
      label="Rotate"
      title="Replace the agent's key"
      button={SMALL}
      about={{ agent: name }}
      input={({ overlap }) => ({ overlapSeconds: Number(overlap) })}
      done="The agent has a new key."
    >
      <p>Connections and their tokens stay as they are.</p>
      <NativeSelect name="overlap" label="The old key stays valid" data={OVERLAPS} />
    </Action>
  );
  return (
    <Panel title="Keys" actions={rotate} flush>
      <Table
        rows={[
          ...keys.map((key) => ({ ...key, whose: "Agent's" })),
          { ...owner, whose: "Owner's", status: 'current', retiresAt: null },
        ]}
        keyOf={({ whose, did }) => whose + did}
        columns={[
          {
            head: 'Fingerprint',
            cell: ({ fingerprint, whose, heldBy, retiresAt }) => (
              <>
                <Fingerprint text={fingerprint} />
                <Aside>
                  {whose} key, held by the {heldBy}
                  {retiresAt && (
                    <>
                      , ends <Time at={retiresAt} />
                    </>
                  )}
                </Aside>
              </>
            ),
          },
          { head: 'Status', kind: 'end', cell: ({ status }) => <Status value={status} /> },
        ]}
      />
    </Panel>
  );
}

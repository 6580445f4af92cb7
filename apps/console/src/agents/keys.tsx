import type { AgentKeys } from '@handfast/contracts';
import { Group, NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import { Action, SMALL } from '../parts/action.tsx';
import { Aside } from '../parts/list.tsx';
import { Table } from '../parts/table.tsx';
import { Panel } from '../ui/layout.tsx';
import { Status } from '../ui/status.tsx';
import { Fingerprint } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { NextKeyFields } from './next-key.tsx';
import { RotateOwnerKey } from './owner-key.tsx';

const OVERLAPS = [
  { value: '86400', label: 'For 24 hours' },
  { value: '0', label: 'Not at all: it has leaked' },
];

function RotateAgentKey({ keys: { name, keys } }: { keys: AgentKeys }): ReactNode {
  return (
    <Action
      operation="rotateAgentKey"
      about={{ agent: name }}
      label="Rotate agent's key"
      title={`Replace the key of the agent ${name}`}
      confirm="Rotate"
      button={SMALL}
      input={({ overlap, to }) => ({ overlapSeconds: Number(overlap), to })}
      done="The agent has a new key."
    >
      <p>Connections and their bearers stay as they are.</p>
      <NativeSelect name="overlap" label="The old key stays valid" data={OVERLAPS} />
      {keys[0]?.heldBy === 'owner' && <NextKeyFields />}
    </Action>
  );
}

export function KeysPanel({ keys, owner }: { keys: AgentKeys; owner: string }): ReactNode {
  const actions = (
    <Group gap="xs">
      <RotateAgentKey keys={keys} />
      <RotateOwnerKey owner={owner} button={SMALL} />
    </Group>
  );
  return (
    <Panel title="Keys" actions={actions} flush>
      <Table
        rows={[
          ...keys.keys.map((key) => ({ ...key, whose: "Agent's" })),
          { ...keys.owner, whose: "Owner's", status: 'current', retiresAt: null },
        ]}
        keyOf={({ whose, did }) => whose + did}
        columns={[
          {
            head: 'Fingerprint',
            cell: ({ fingerprint, whose, heldBy, status, retiresAt }) => (
              <>
                <Fingerprint text={fingerprint} />
                <Aside>
                  {whose} key, held by the {heldBy}
                  {retiresAt && (
                    <>
                      , {status === 'retired' ? 'ended' : 'ends'} <Time at={retiresAt} />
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

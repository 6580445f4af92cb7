import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { useRead } from '../api/hooks.ts';
import { FreezeOwner, FrozenNotice } from '../incidents/freeze.tsx';
import { Facts, Panel } from '../ui/layout.tsx';
import { Notice } from '../ui/states.tsx';
import { Fingerprint } from '../ui/text.tsx';
import { numberOf } from '../ui/words.ts';
import { RotateOwnerKey } from './owner-key.tsx';

/** What an owner has apart from its agents. It is absent for one that this person does not see. */
export function TeamPanel({ owner }: { owner: string }): ReactNode {
  const owners = useRead('listOwners', { text: owner, limit: 1_000 });
  const team = owners.data?.items.find(({ name }) => name === owner);
  const key = useRead('showOwnerKey', { owner }, { enabled: team !== undefined }).data;
  if (!team) return null;
  const actions = (
    <Group gap="xs">
      <RotateOwnerKey owner={owner} />
      <FreezeOwner owner={owner} />
    </Group>
  );
  return (
    <Panel title={`Owner ${owner}`} actions={actions}>
      <FrozenNotice among={[{ owner }]} />
      {key?.unfinished && (
        <Notice tone="wait" title="A rotation of its key was cut off">
          Rotate it again to finish. That makes no further key.
        </Notice>
      )}
      <Facts
        of={{
          Agents: numberOf(team.agents),
          Key: key && <Fingerprint text={key.fingerprint} />,
          'Held by': key && `The ${key.heldBy}`,
        }}
      />
    </Panel>
  );
}

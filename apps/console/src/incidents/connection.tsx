import type { Connection } from '@handfast/contracts';
import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { useMay } from '../api/may.ts';
import { Panel } from '../ui/layout.tsx';
import { FreezePartner, FrozenNotice } from './freeze.tsx';
import { HeldNotice, PlaceHold } from './holds.tsx';

type Props = { connection: Connection };

export function IncidentNotices({ connection }: Props): ReactNode {
  const { connectionId, subject, audience, issuer, countersigner } = connection;
  const parties = [subject, audience, issuer, countersigner].flatMap((did) => did ?? []);
  return (
    <>
      <FrozenNotice among={parties.map((partner) => ({ partner }))} />
      <HeldNotice connection={connectionId} />
    </>
  );
}

export function IncidentPanel({ connection }: Props): ReactNode {
  const { connectionId, partner, audience } = connection;
  return (
    useMay('freeze') && (
      <Panel title="In an incident">
        <Group gap="xs">
          <PlaceHold connection={connectionId} />
          <FreezePartner partner={partner ?? audience} />
        </Group>
      </Panel>
    )
  );
}

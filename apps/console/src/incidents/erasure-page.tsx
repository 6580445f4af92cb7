import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { useMay } from '../api/may.ts';
import { RecordList } from '../audit/record-list.tsx';
import { Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty } from '../ui/states.tsx';
import { EraseConnection, EraseOld, EraseTask, EraseUser } from './erase.tsx';
import { Holds, useIsHeld } from './holds.tsx';

function Erasing(): ReactNode {
  return (
    <Panel title="Erase">
      <p className="dim">
        Messages, replies, addresses and users' ids can be erased. Records stay, and every proof
        still holds.
      </p>
      {useIsHeld(undefined) ? (
        <p>A legal hold covers everything, so nothing can be erased.</p>
      ) : (
        <Group gap="xs">
          <EraseUser />
          <EraseTask label="Erase a task" />
          <EraseConnection />
          <EraseOld />
        </Group>
      )}
    </Panel>
  );
}

export function ErasurePage(): ReactNode {
  return (
    <Page
      title="Erasure and holds"
      lead="What callers and agents wrote can be erased, unless a legal hold covers it."
    >
      <Holds />
      {useMay('erase') && <Erasing />}
      <Panel title="What has been erased" flush>
        <RecordList
          input={{ kind: 'erasure' }}
          size={10}
          live={false}
          empty={<Empty title="Nothing has been erased" />}
        />
      </Panel>
    </Page>
  );
}

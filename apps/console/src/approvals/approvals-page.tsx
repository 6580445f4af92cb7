import type { AllowedCall } from '@handfast/contracts';
import { SegmentedControl } from '@mantine/core';
import type { ReactNode } from 'react';
import { useMay } from '../api/may.ts';
import { useFilters } from '../parts/address.ts';
import { Direction } from '../parts/links.tsx';
import { Aside, List, RowLink } from '../parts/list.tsx';
import { Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { Inbox } from './inbox.tsx';

const VIEWS = [
  { value: 'waiting', label: 'Waiting' },
  { value: 'all', label: 'All' },
];

function Call({ call, to }: { call: AllowedCall; to: string }): ReactNode {
  return (
    <>
      <RowLink to={to}>
        <Direction {...call} />
      </RowLink>
      <Aside>
        <Written text={call.excerpt ?? ''} />
      </Aside>
    </>
  );
}

function Notifications(): ReactNode {
  return (
    <Panel title="Calls that you asked to be told of" flush>
      <List
        operation="listNotifications"
        input={{}}
        size={5}
        keyOf={({ id }) => id}
        empty={<Empty title="None so far" />}
        columns={[
          { head: 'Call', cell: (call) => <Call call={call} to={`/tasks/${call.taskId}`} /> },
          { head: 'Made', kind: 'end', cell: ({ time }) => <Time at={time} /> },
        ]}
      />
    </Panel>
  );
}

export function ApprovalsPage(): ReactNode {
  const [{ view = 'waiting' }, change] = useFilters();
  const seesInbox = useMay('listInbox');
  const seesNotifications = useMay('listNotifications');
  return (
    <Page title="Approvals" lead="What waits for a person to say yes or no.">
      <Panel
        title="Held calls"
        flush
        actions={
          <SegmentedControl
            size="xs"
            aria-label="Show"
            data={VIEWS}
            value={view}
            onChange={(value) => change({ view: value })}
          />
        }
      >
        <List
          operation="listApprovals"
          input={{ status: view === 'all' ? undefined : 'pending' }}
          size={10}
          addressed
          live
          keyOf={({ id }) => id}
          empty={
            <Empty title="No calls are held">
              A call waits here if its connection's terms ask for approval.
            </Empty>
          }
          columns={[
            { head: 'Call', cell: (call) => <Call call={call} to={`/approvals/${call.id}`} /> },
            { head: 'Status', kind: 'end', cell: ({ status }) => <Status value={status} /> },
            { head: 'Received', kind: 'extra end', cell: ({ time }) => <Time at={time} /> },
          ]}
        />
      </Panel>
      {seesInbox && <Inbox />}
      {seesNotifications && <Notifications />}
    </Page>
  );
}

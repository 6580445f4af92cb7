import type { TaskSummary } from '@handfast/contracts';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { TimeFilter } from '../audit/filters.tsx';
import { instantOf } from '../audit/times.ts';
import { useFilters } from '../parts/address.ts';
import { AgentFilter, ChoiceFilter, FixedFilter, LiveSwitch, NoRows } from '../parts/filters.tsx';
import { Between, ConnectionLink } from '../parts/links.tsx';
import { Folded, List, RowLink } from '../parts/list.tsx';
import { Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Status } from '../ui/status.tsx';
import { Time } from '../ui/time.tsx';
import { stateOf, STATES } from './states.ts';

export function TaskStatus({ state, waitsFor }: TaskSummary): ReactNode {
  return waitsFor ? (
    <Status value="waiting" label={`Waits for ${waitsFor}`} />
  ) : (
    <Status value={stateOf(state)} />
  );
}

export function TasksPage(): ReactNode {
  const [{ agent, callee, state, connection, since }] = useFilters();
  const [live, { toggle }] = useDisclosure(true);
  return (
    <Page title="Tasks" lead="The calls that paired agents have made, and what became of each.">
      <Panel flush>
        <div className="filters">
          <AgentFilter />
          <ChoiceFilter name="state" label="State" options={STATES} />
          <TimeFilter name="since" label="Since" />
          <FixedFilter name="callee" />
          <FixedFilter name="connection" />
          <LiveSwitch live={live} toggle={toggle} />
        </div>
        <List
          operation="listTasks"
          input={{ party: agent, agent: callee, state, connection, since: instantOf(since) }}
          addressed
          live={live}
          keyOf={({ id }) => id}
          empty={
            <NoRows title="No tasks yet">Each call appears here, with what became of it.</NoRows>
          }
          columns={[
            {
              head: 'Call',
              cell: (task) => (
                <>
                  <RowLink to={`/tasks/${task.id}`}>
                    <Between {...task} />
                  </RowLink>
                  <Folded>
                    <Time at={task.updatedAt} as="precise" />
                  </Folded>
                </>
              ),
            },
            { head: 'State', cell: (task) => <TaskStatus {...task} /> },
            {
              head: 'Connection',
              kind: 'extra',
              cell: ({ connectionId }) => <ConnectionLink id={connectionId} />,
            },
            {
              head: 'Updated',
              kind: 'extra end',
              cell: ({ updatedAt }) => <Time at={updatedAt} as="precise" />,
            },
          ]}
        />
      </Panel>
    </Page>
  );
}

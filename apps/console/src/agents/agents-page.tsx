import type { ReactNode } from 'react';
import { useRead } from '../api/hooks.ts';
import { Aside, List, RowLink } from '../parts/list.tsx';
import { Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Time } from '../ui/time.tsx';
import { AddAgent } from './add-agent.tsx';
import { Health, runtimeKindOf } from './runtime.tsx';

function HealthOf({ name }: { name: string }): ReactNode {
  const { data } = useRead('showRuntime', { agent: name });
  return data && <Health status={data.status} />;
}

export function AgentsPage(): ReactNode {
  return (
    <Page
      title="Agents"
      lead="The agents that have an identity on this gateway."
      actions={<AddAgent />}
    >
      <Panel flush>
        <List
          operation="listAgents"
          input={{}}
          keyOf={({ name }) => name}
          empty={
            <Empty title="No agents yet">Add one by its URL. It needs no change to its code.</Empty>
          }
          columns={[
            {
              head: 'Agent',
              cell: (agent) => (
                <>
                  <RowLink to={`/agents/${agent.name}`}>{agent.name}</RowLink>
                  <Aside>{agent.upstream ?? runtimeKindOf(agent)}</Aside>
                </>
              ),
            },
            { head: 'Owner', kind: 'extra', cell: ({ owner }) => owner.name },
            {
              head: 'Health',
              kind: 'extra',
              cell: ({ name, runtime }) => runtime && <HealthOf name={name} />,
            },
            { head: 'Status', cell: ({ status }) => <Status value={status} /> },
            { head: 'Added', kind: 'extra end', cell: ({ createdAt }) => <Time at={createdAt} /> },
          ]}
        />
      </Panel>
    </Page>
  );
}

import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { useRead } from '../api/hooks.ts';
import { SETUP } from '../api/setup.ts';
import { ConnectionList } from '../connections/connection-list.tsx';
import { TestMessage } from '../connections/test-message.tsx';
import { pathWith } from '../parts/address.ts';
import { Detail, Go, Page } from '../parts/page.tsx';
import { Facts, Panel } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Copyable } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { CardPanel } from './card.tsx';
import { KeysPanel } from './keys.tsx';
import { RuntimePanel } from './runtime.tsx';

export function AgentPage(): ReactNode {
  const { name = '' } = useParams();
  const query = useRead('showAgent', { agent: name });
  const keys = useRead('showAgentKeys', { agent: name });
  const active = useRead('listConnections', { agent: name, status: 'active' });

  return (
    <Detail query={query} title="Agent" parent={['Agents', '/agents']}>
      {(agent, parent) => (
        <Page
          title={agent.name}
          parent={parent}
          status={<Status value={agent.status} />}
          lead={
            <>
              Owned by {agent.owner.name}, added <Time at={agent.createdAt} />.
            </>
          }
          actions={
            <>
              <TestMessage connections={active.data?.items ?? []} />
              <Go
                needs="proposeConnection"
                to={pathWith('/connections/new', agent.runtime ? { agent: name } : { peer: name })}
              >
                Propose a connection
              </Go>
            </>
          }
        >
          <Panel>
            <Facts
              of={{
                DID: <Copyable label="DID" text={agent.did} />,
                'Base URL': <Copyable label="Base URL" text={agent.baseUrl} />,
                'Pair page': (
                  <Copyable
                    label="Pair page"
                    text={pathWith(`${SETUP.publicUrls[0]}/pair`, { peer: agent.did })}
                  />
                ),
              }}
            />
          </Panel>
          <div className="columns">
            <Loaded query={keys}>{(data) => <CardPanel keys={data} />}</Loaded>
            <RuntimePanel agent={agent} />
          </div>
          <Panel title="Connections" flush>
            <ConnectionList
              input={{ agent: name }}
              size={10}
              empty={
                <Empty title="Not paired yet">Nobody can call it, and it can call nobody.</Empty>
              }
            />
          </Panel>
          {keys.data && <KeysPanel keys={keys.data} />}
        </Page>
      )}
    </Detail>
  );
}

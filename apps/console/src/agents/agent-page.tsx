import type { ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { useRead } from '../api/hooks.ts';
import { ConnectionList } from '../connections/connection-list.tsx';
import { TestMessage } from '../connections/test-message.tsx';
import { FrozenNotice } from '../incidents/freeze.tsx';
import { IdentitiesPanel } from '../issuers/identities.tsx';
import { ObserveOrEnforce } from '../observing/actions.tsx';
import { pathWith } from '../parts/address.ts';
import { Managed } from '../parts/managed.tsx';
import { Detail, Go, Page } from '../parts/page.tsx';
import { mayAct, StopOrRestore } from '../registry/lifecycle.tsx';
import { StandingNotices } from '../registry/standing.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Time } from '../ui/time.tsx';
import { CardPanel } from './card.tsx';
import { IdentityPanel } from './identity.tsx';
import { KeysPanel } from './keys.tsx';
import { PeersPanel } from './peers.tsx';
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
              Owned by{' '}
              <Link href={pathWith('/agents', { owner: agent.owner.name })}>
                {agent.owner.name}
              </Link>
              , added <Time at={agent.createdAt} />.
            </>
          }
          actions={
            <>
              {mayAct(agent.status) && <TestMessage connections={active.data?.items ?? []} />}
              {agent.runtime && <ObserveOrEnforce agent={agent.did} />}
              <StopOrRestore agent={agent.name} status={agent.status} />
              {mayAct(agent.status) && (
                <Go
                  needs="proposeConnection"
                  about={{ agent: agent.name }}
                  to={pathWith(
                    '/connections/new',
                    agent.runtime ? { agent: name } : { peer: name },
                  )}
                >
                  Propose a connection
                </Go>
              )}
            </>
          }
        >
          <FrozenNotice among={[{ owner: agent.owner.name }, { partner: agent.did }]} />
          <StandingNotices agent={agent.name} />
          <Managed kind="agent" id={agent.name} owner={agent.owner.name} />
          <IdentityPanel agent={agent} />
          <div className="columns">
            <Loaded query={keys}>{(data) => <CardPanel keys={data} />}</Loaded>
            <RuntimePanel key={agent.name} agent={agent} />
          </div>
          <Panel title="Connections" flush>
            <ConnectionList
              input={{ agent: name }}
              size={10}
              empty={
                <Empty title="No connections yet">
                  Propose one, or let an agreement sign one at the first call.
                </Empty>
              }
            />
          </Panel>
          <IdentitiesPanel agent={agent} />
          <PeersPanel agent={agent.name} />
          {keys.data && <KeysPanel keys={keys.data} owner={agent.owner.name} />}
        </Page>
      )}
    </Detail>
  );
}

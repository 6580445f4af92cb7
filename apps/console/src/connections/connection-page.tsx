import type { Connection } from '@handfast/contracts';
import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { useRead } from '../api/hooks.ts';
import { useMay } from '../api/may.ts';
import { RecordList } from '../audit/record-list.tsx';
import { Terms } from '../consent/terms.tsx';
import { IncidentNotices, IncidentPanel } from '../incidents/connection.tsx';
import { pathWith } from '../parts/address.ts';
import { ConnectionLink, nameOf, Party } from '../parts/links.tsx';
import { Detail, Go, Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Time } from '../ui/time.tsx';
import { ConnectionActions } from './connection-actions.tsx';
import { AgreementLink, ConnectionStatus } from './connection-status.tsx';
import { LinePanel } from './line.tsx';
import { Notices } from './notices.tsx';
import { useHasRuntime } from './own-agent.ts';
import { canExpire, isInForce, isKeptByAgreement } from './standing.ts';
import { UsagePanel } from './usage.tsx';

function ReverseTerms({ connectionId }: { connectionId: string }): ReactNode {
  return (
    <Loaded query={useRead('showConnection', { connectionId })}>
      {(terms) => (
        <Terms
          terms={terms}
          withoutExpiry={!canExpire(terms) || isKeptByAgreement(terms)}
          facts={{
            Connection: <ConnectionLink id={connectionId} />,
            Status: <ConnectionStatus connection={terms} />,
          }}
        />
      )}
    </Loaded>
  );
}

function Reverse({
  connection: { subject, audience, partner },
}: {
  connection: Connection;
}): ReactNode {
  const query = useRead('listConnections', {
    callee: audience,
    caller: subject,
    withoutReplaced: true,
  });
  const canAnswer = useHasRuntime(audience, audience !== partner);
  return (
    <Panel title={`The other way: ${nameOf(subject)} calling ${nameOf(audience)}`}>
      <Loaded query={query}>
        {({ items }) => {
          const open = ['active', 'suspended', 'proposed'].flatMap((wanted) =>
            items.filter(({ status }) => status === wanted),
          );
          if (open[0]) return <ReverseTerms connectionId={open[0].connectionId} />;
          return (
            <Group justify="space-between">
              <p className="dim">No connection is open in this direction.</p>
              {canAnswer && (
                <Go
                  needs="proposeConnection"
                  about={{ agent: audience }}
                  size="xs"
                  variant="default"
                  to={pathWith('/connections/new', { agent: audience, peer: subject })}
                >
                  Grant back
                </Go>
              )}
            </Group>
          );
        }}
      </Loaded>
    </Panel>
  );
}

export function ConnectionPage(): ReactNode {
  const { id = '' } = useParams();
  const seesList = useMay('listConnections');
  const seesRecords = useMay('listRecords');
  const query = useRead('showConnection', { connectionId: id }, { live: true });
  const line = useRead(
    'showLine',
    { connectionId: id },
    { live: true, enabled: query.isSuccess },
  ).data;
  return (
    <Detail query={query} title="Connection" parent={['Connections', '/connections']}>
      {(connection, parent) => (
        <Page
          title={`${nameOf(connection.audience)} → ${nameOf(connection.subject)}`}
          parent={seesList ? parent : undefined}
          status={<ConnectionStatus connection={connection} />}
          lead={
            <>
              <code>{id}</code>, proposed <Time at={connection.createdAt} />
            </>
          }
          actions={<ConnectionActions key={id} connection={connection} line={line} />}
        >
          <IncidentNotices connection={connection} />
          <Notices connection={connection} line={line} />
          <div className="columns lopsided">
            <Panel title="Signed terms">
              <Terms
                terms={connection}
                withoutExpiry={!canExpire(connection) || isKeptByAgreement(connection)}
                facts={{
                  Caller: <Party did={connection.audience} linked />,
                  'May call': <Party did={connection.subject} linked />,
                  Replaces: connection.replaces && <ConnectionLink id={connection.replaces} />,
                  Agreement: connection.agreement && <AgreementLink name={connection.agreement} />,
                  Ended: connection.endedAt && <Time at={connection.endedAt} as="both" />,
                }}
              />
            </Panel>
            <div className="stack">
              {isInForce(connection) && <UsagePanel connectionId={id} />}
              {seesList && <Reverse connection={connection} />}
              <IncidentPanel connection={connection} />
            </div>
          </div>
          {line && (connection.countersigner ?? connection.replaces) && (
            <LinePanel connection={connection} line={line} />
          )}
          {seesRecords && (
            <Panel
              title="Activity"
              flush
              actions={
                <Group>
                  <Link href={pathWith('/tasks', { connection: id })}>Tasks</Link>
                  <Link href={pathWith('/audit', { connection: id })}>Filter and export</Link>
                </Group>
              }
            >
              <RecordList
                input={{ connection: id }}
                size={8}
                live
                empty={<Empty title="Nothing is recorded yet" />}
              />
            </Panel>
          )}
        </Page>
      )}
    </Detail>
  );
}

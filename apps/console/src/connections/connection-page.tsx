import type { Connection } from '@handfast/contracts';
import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import type { Output } from '../api/client.ts';
import { useRead } from '../api/hooks.ts';
import { useMay } from '../api/may.ts';
import { RecordList } from '../audit/record-list.tsx';
import { Terms } from '../consent/terms.tsx';
import { pathWith } from '../parts/address.ts';
import { ConnectionLink, nameOf, Party } from '../parts/links.tsx';
import { Detail, Go, Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty, Loaded, Notice } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { sentenceOf } from '../ui/words.ts';
import { ConnectionActions } from './connection-actions.tsx';
import { UsagePanel } from './usage.tsx';

function Standing({ connection }: { connection: Output<'showConnection'> }): ReactNode {
  const { status, suspendedBy, reason, partnerInformed, partnerProblem } = connection;
  const here = connection.suspendedByAdmin ? 'an admin' : 'an owner here';
  const holders = suspendedBy.map((side) => (side === 'owner' ? here : 'the partner'));
  return (
    <>
      {status === 'proposed' && (
        <Notice tone="wait">
          No call goes through until the caller's owner accepts the invitation.
        </Notice>
      )}
      {status === 'suspended' && (
        <Notice tone="wait">Calls are refused. It was suspended by {holders.join(' and ')}.</Notice>
      )}
      {status === 'revoked' && (
        <Notice>
          It has ended for good.{' '}
          {reason && <Written text={`Reason: ${sentenceOf(reason).toLowerCase()}.`} />}
        </Notice>
      )}
      {partnerInformed === false && (
        <Notice tone="wait" title="The partner's gateway is still being told of the last change">
          {partnerProblem && <Written text={partnerProblem} />}
        </Notice>
      )}
    </>
  );
}

function ReverseTerms({ connectionId }: { connectionId: string }): ReactNode {
  return (
    <Loaded query={useRead('showConnection', { connectionId })}>
      {(terms) => (
        <Terms
          terms={terms}
          facts={{
            Connection: <ConnectionLink id={connectionId} />,
            Status: <Status value={terms.status} />,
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
  const query = useRead('listConnections', { agent: audience, caller: subject });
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
              <p className="dim">Nothing is granted in this direction.</p>
              {audience !== partner && (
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
  return (
    <Detail query={query} title="Connection" parent={['Connections', '/connections']}>
      {(connection, parent) => (
        <Page
          title={`${nameOf(connection.audience)} → ${nameOf(connection.subject)}`}
          parent={seesList ? parent : undefined}
          status={<Status value={connection.status} />}
          lead={
            <>
              <code>{id}</code>, proposed <Time at={connection.createdAt} />
            </>
          }
          actions={<ConnectionActions connection={connection} />}
        >
          <Standing connection={connection} />
          <div className="columns lopsided">
            <Panel title="Signed terms">
              <Terms
                terms={connection}
                facts={{
                  Caller: <Party did={connection.audience} linked />,
                  'May call': <Party did={connection.subject} linked />,
                  Replaces: connection.replaces && <ConnectionLink id={connection.replaces} />,
                }}
              />
            </Panel>
            <div className="stack">
              <UsagePanel connectionId={id} />
              {seesList && <Reverse connection={connection} />}
            </div>
          </div>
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

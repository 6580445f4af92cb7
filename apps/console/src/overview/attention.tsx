import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useWaiting } from '../approvals/waiting.ts';
import { Direction } from '../parts/links.tsx';
import { List, RowLink } from '../parts/list.tsx';
import { Table } from '../parts/table.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Time, useNow } from '../ui/time.tsx';
import { DAY_MS, HOUR_MS } from '../ui/words.ts';

const SHOWN = 4;

export function Waiting(): ReactNode {
  const { calls, inbox } = useWaiting();
  const rows = [
    ...(calls.data?.items ?? []).map((call) => ({
      ...call,
      what: 'Held call',
      to: `/approvals/${call.id}`,
    })),
    ...(inbox.data?.items ?? []).map(({ id, kind, from, agent, receivedAt }) => ({
      id,
      time: receivedAt,
      to: '/approvals',
      ...(kind === 'request'
        ? { what: 'Request to pair', caller: from, callee: agent, isClaimed: true }
        : { what: 'Invitation', caller: agent, callee: from }),
    })),
  ].sort((a, b) => b.time.localeCompare(a.time));

  return (
    <Panel
      title="Waiting for an answer"
      flush
      actions={rows.length > SHOWN && <Link href="/approvals">See all</Link>}
    >
      <Loaded<unknown> query={inbox.isSuccess ? calls : inbox}>
        {() =>
          rows.length === 0 ? (
            <Empty title="Nothing is waiting" />
          ) : (
            <Table
              rows={rows.slice(0, SHOWN)}
              keyOf={({ id }) => id}
              columns={[
                {
                  head: 'Between',
                  cell: (row) => (
                    <>
                      <RowLink to={row.to}>
                        <Direction {...row} />
                      </RowLink>{' '}
                      {'isClaimed' in row && <Status value="unproved" label="Sender not proved" />}
                    </>
                  ),
                },
                { head: 'What', kind: 'end', cell: ({ what }) => what },
                { head: 'Since', kind: 'extra end', cell: ({ time }) => <Time at={time} /> },
              ]}
            />
          )
        }
      </Loaded>
    </Panel>
  );
}

export function Expiring(): ReactNode {
  const before = Math.ceil(useNow() / HOUR_MS) * HOUR_MS + 7 * DAY_MS;
  return (
    <Panel title="Expiring within a week" flush>
      <List
        operation="listConnections"
        input={{ status: 'active', expiresBefore: new Date(before).toISOString() }}
        size={SHOWN}
        keyOf={({ connectionId }) => connectionId}
        empty={<Empty title="No connection is about to expire" />}
        columns={[
          {
            head: 'Connection',
            cell: ({ connectionId, audience, subject }) => (
              <RowLink to={`/connections/${connectionId}`}>
                <Direction caller={audience} callee={subject} />
              </RowLink>
            ),
          },
          {
            head: 'Renewal',
            kind: 'extra end',
            cell: ({ renewsAt, ownKeyHolders }) =>
              renewsAt ? (ownKeyHolders ? 'Automatic' : 'Unknown') : 'By hand',
          },
          { head: 'Expires', kind: 'end', cell: ({ expires }) => <Time at={expires} /> },
        ]}
      />
    </Panel>
  );
}

import { TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useRead } from '../api/hooks.ts';
import { useMay } from '../api/may.ts';
import { Action } from '../parts/action.tsx';
import { pathWith } from '../parts/address.ts';
import { Aside, RowLink } from '../parts/list.tsx';
import { Page } from '../parts/page.tsx';
import { Table } from '../parts/table.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { FreezeOwner, FreezePartner, Lift, nameOfTarget, targetsIn } from './freeze.tsx';

function SuspendConnection(): ReactNode {
  const [, navigate] = useLocation();
  return (
    <Action
      operation="suspendConnection"
      label="Suspend a connection"
      title="Suspend a connection?"
      confirm="Suspend"
      danger
      input={({ connectionId = '' }) => ({ connectionId })}
      done="Suspended. These are its records."
      onDone={({ connectionId }) => navigate(pathWith('/audit', { connection: connectionId }))}
    >
      <TextInput
        name="connectionId"
        label="Connection"
        placeholder="conn_…"
        required
        data-autofocus
      />
      <p>Its bearer stops working, and running calls are ended. Only an admin can resume it.</p>
    </Action>
  );
}

function RevokeKey(): ReactNode {
  const [, navigate] = useLocation();
  return (
    <Action
      operation="revokeApiKey"
      label="Revoke an API key"
      title="Revoke an API key?"
      confirm="Revoke"
      danger
      input={({ id = '' }) => ({ id })}
      done="Revoked. This is what it did."
      onDone={({ id }) => navigate(pathWith('/audit', { by: id, bearers: 'too' }))}
    >
      <TextInput name="id" label="Key's id" placeholder="key_…" required data-autofocus />
      <p>It stops at once, and for good. What it has done is not undone.</p>
    </Action>
  );
}

const STOPS = [
  {
    when: 'A bearer has leaked',
    effect: 'Its records show where each call came from. An admin can then rotate the bearer.',
    Stop: SuspendConnection,
  },
  {
    when: 'An API key has leaked',
    effect: 'Its records show what it did. Treat any bearer that it was shown as leaked too.',
    Stop: RevokeKey,
  },
  {
    when: "A team's agents cannot be trusted",
    effect: 'All of them are suspended at once, and each gets its status back afterwards.',
    Stop: FreezeOwner,
  },
  {
    when: 'A partner has gone bad',
    effect: 'All connections with it are suspended, in both directions.',
    Stop: FreezePartner,
  },
];

function Stops(): ReactNode {
  return (
    <Panel title="Stop something" flush>
      <Table
        rows={STOPS}
        keyOf={({ when }) => when}
        columns={[
          {
            head: 'When',
            cell: ({ when, effect }) => (
              <>
                <b>{when}</b>
                <div className="dim small">{effect}</div>
              </>
            ),
          },
          { head: 'Stop', unheaded: true, kind: 'end', cell: ({ Stop }) => <Stop /> },
        ]}
      />
    </Panel>
  );
}

function Freezes(): ReactNode {
  return (
    <Panel title="Frozen" flush>
      <Loaded query={useRead('listFreezes', {}, { live: true })}>
        {(freezes) =>
          targetsIn(freezes).length === 0 ? (
            <Empty title="Nothing is frozen" />
          ) : (
            <Table
              rows={targetsIn(freezes)}
              keyOf={({ owner, partner }) => owner ?? partner ?? ''}
              columns={[
                {
                  head: 'Who',
                  cell: ({ owner, partner }) => (
                    <>
                      <RowLink
                        to={
                          owner
                            ? pathWith('/agents', { owner })
                            : pathWith('/connections', { agent: partner })
                        }
                      >
                        {nameOfTarget({ owner, partner })}
                      </RowLink>
                      <Aside>
                        {owner
                          ? 'An owner, with all its agents'
                          : 'A partner, with all its connections'}
                      </Aside>
                    </>
                  ),
                },
                { head: 'Lift', unheaded: true, kind: 'end', cell: (one) => <Lift {...one} /> },
              ]}
            />
          )
        }
      </Loaded>
    </Panel>
  );
}

export function IncidentsPage(): ReactNode {
  return (
    <Page title="Incidents" lead="Stop first, then look. Starting anything again takes an admin.">
      {useMay('freeze') && <Stops />}
      <Freezes />
    </Page>
  );
}

import { NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Input } from '../api/client.ts';
import { useRead } from '../api/hooks.ts';
import { Action, SMALL } from '../parts/action.tsx';
import { useFilters } from '../parts/address.ts';
import { Party } from '../parts/links.tsx';
import { Aside, List, type RowOf } from '../parts/list.tsx';
import { Page } from '../parts/page.tsx';
import { RowActions } from '../parts/row-actions.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty, Notice } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { sentenceOf } from '../ui/words.ts';
import { NewKey, ReplaceKey } from './new-key.tsx';

type Key = RowOf<'listApiKeys'>;

const SHOWN_EXPIRING = 10;

function Revoke({ id, label }: Key): ReactNode {
  return (
    <Action
      operation="revokeApiKey"
      about={{ id }}
      label="Revoke"
      title={`Revoke ${id}?`}
      danger
      button={SMALL}
      done="The key is revoked."
    >
      <p>
        Whatever uses{' '}
        {label ? (
          <b>
            <Written text={label} />
          </b>
        ) : (
          'this key'
        )}{' '}
        stops working. This cannot be undone.
      </p>
    </Action>
  );
}

const COLUMNS: Column<Key>[] = [
  {
    head: 'Key',
    cell: ({ id, label }) => (
      <>
        {label ? <Written text={label} /> : <span className="dim">No name</span>}
        <Aside>
          <code>{id}</code>
        </Aside>
      </>
    ),
  },
  {
    head: 'Role',
    cell: ({ role, agent, owner, tenant }) => (
      <>
        {sentenceOf(role)}
        <Aside>{agent ? <Party did={agent} linked /> : (owner ?? tenant)}</Aside>
      </>
    ),
  },
  { head: 'Made', kind: 'extra end', cell: ({ createdAt }) => <Time at={createdAt} /> },
  {
    head: 'Last used',
    kind: 'extra end',
    cell: ({ lastUsedAt }) => lastUsedAt && <Time at={lastUsedAt} />,
  },
  {
    head: 'Expiry',
    kind: 'end',
    cell: ({ status, expiresAt }) =>
      status !== 'revoked' &&
      (expiresAt ? <Time at={expiresAt} /> : <span className="dim">Never</span>),
  },
  { head: 'Status', kind: 'extra end', cell: ({ status }) => <Status value={status} /> },
  {
    head: 'Change',
    unheaded: true,
    kind: 'end',
    cell: (key) => (
      <RowActions>
        {key.status !== 'revoked' && <ReplaceKey old={key} />}
        {key.status === 'active' && <Revoke {...key} />}
      </RowActions>
    ),
  },
];

function Expiring(): ReactNode {
  const { data } = useRead('listApiKeys', { status: 'expiring', limit: SHOWN_EXPIRING });
  if (!data?.items.length) return null;
  return (
    <Panel title="Expiring within a week" flush>
      <Notice tone="wait">
        Replace each, give its program the new key, and then revoke the old one. Only an admin can
        replace a key that is not an agent's or a worker's.
        {data.next_cursor && ' There are more: choose Expiring below.'}
      </Notice>
      <Table rows={data.items} columns={COLUMNS} keyOf={({ id }) => id} />
    </Panel>
  );
}

export function ApiKeysPage(): ReactNode {
  const [{ status = 'active' }, change] = useFilters();
  const filter = (
    <NativeSelect
      size="xs"
      aria-label="Status"
      value={status}
      onChange={({ target }) => change({ status: target.value })}
      data={['active', 'expiring', 'expired', 'revoked'].map((value) => ({
        value,
        label: sentenceOf(value),
      }))}
    />
  );
  return (
    <Page title="API keys" lead="The programs that can use this gateway." actions={<NewKey />}>
      {status === 'active' && <Expiring />}
      <Panel title={`${sentenceOf(status)} keys, newest first`} actions={filter} flush>
        <List
          operation="listApiKeys"
          input={{ status: status as Input<'listApiKeys'>['status'], order: 'newest' }}
          keyOf={({ id }) => id}
          columns={COLUMNS}
          empty={
            <Empty title={`No ${status} keys`}>
              {status === 'active' &&
                'Give each program a key of its own, with the least role that it needs.'}
            </Empty>
          }
        />
      </Panel>
    </Page>
  );
}

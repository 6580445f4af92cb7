import type { InboxItem } from '@handfast/contracts';
import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { invitationPathOf } from '../connections/handover.tsx';
import { Action, SMALL } from '../parts/action.tsx';
import { pathWith } from '../parts/address.ts';
import { Party } from '../parts/links.tsx';
import { List } from '../parts/list.tsx';
import { Go } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';

function Wish({ kind, from, agent, note, scopes }: InboxItem): ReactNode {
  return (
    <>
      <b>
        <Party did={from} />
      </b>{' '}
      {kind === 'request' ? 'asks to call' : 'invites calls from'}{' '}
      <b>
        <Party did={agent} />
      </b>{' '}
      {kind === 'request' && <Status value="unproved" label="Sender not proved" />}
      <div className="dim small">
        <Written text={[note, scopes.join(', ')].filter(Boolean).join(' · ')} />
      </div>
    </>
  );
}

function Answers({ id, kind, invitation, agent, from, scopes }: InboxItem): ReactNode {
  return (
    <Group gap="xs" justify="end" className="row-actions">
      {kind === 'invitation' && invitation && (
        <Go
          needs="acceptInvitation"
          about={{ invitation }}
          size="xs"
          to={invitationPathOf(invitation)}
        >
          Review
        </Go>
      )}
      {kind === 'request' && (
        <Go
          needs="proposeConnection"
          about={{ agent }}
          size="xs"
          to={pathWith('/connections/new', {
            agent,
            peer: from,
            request: id,
            scopes: scopes.join(),
          })}
        >
          Set terms
        </Go>
      )}
      <Action
        operation="dismissInboxItem"
        label="Dismiss"
        title={`Dismiss this ${kind}?`}
        button={SMALL}
        about={{ id }}
        done="Dismissed."
      >
        <p>It leaves the list, and nothing is sent.</p>
      </Action>
    </Group>
  );
}

export function Inbox(): ReactNode {
  return (
    <Panel title="Pairing requests" flush>
      <List
        operation="listInbox"
        input={{}}
        size={10}
        live
        keyOf={({ id }) => id}
        empty={
          <Empty title="Nobody has asked to pair">
            Requests from an agent's pair page come here, and so do other owners' invitations.
          </Empty>
        }
        columns={[
          { head: 'Request', cell: (item) => <Wish {...item} /> },
          {
            head: 'Received',
            kind: 'extra end',
            cell: ({ receivedAt }) => <Time at={receivedAt} />,
          },
          { head: 'Answer', unheaded: true, kind: 'end', cell: (item) => <Answers {...item} /> },
        ]}
      />
    </Panel>
  );
}

import type { ReactNode } from 'react';
import { useMay } from '../api/may.ts';
import { Action, SMALL } from '../parts/action.tsx';
import { nameOf } from '../parts/links.tsx';
import { Aside, List } from '../parts/list.tsx';
import { Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { sentenceOf } from '../ui/words.ts';
import { NewKey } from './new-key.tsx';

function Keys(): ReactNode {
  return (
    <Panel title="API keys" flush>
      <List
        operation="listApiKeys"
        input={{}}
        size={10}
        keyOf={({ id }) => id}
        empty={
          <Empty title="No API keys">
            Give each program a key of its own, with the least role that it needs.
          </Empty>
        }
        columns={[
          {
            head: 'Key',
            cell: ({ id, role, agent, owner, tenant, label }) => (
              <>
                <code>{id}</code>
                <Aside>
                  {[label, sentenceOf(role), agent && nameOf(agent), owner, tenant]
                    .filter(Boolean)
                    .join(' · ')}
                </Aside>
              </>
            ),
          },
          {
            head: 'Last used',
            kind: 'extra end',
            cell: ({ lastUsedAt }) => lastUsedAt && <Time at={lastUsedAt} />,
          },
          {
            head: 'Expires',
            kind: 'extra end',
            cell: ({ expiresAt }) => (expiresAt ? <Time at={expiresAt} /> : 'Never'),
          },
          { head: 'Status', kind: 'end', cell: ({ status }) => <Status value={status} /> },
          {
            head: 'Change',
            unheaded: true,
            kind: 'end',
            cell: ({ id, status }) =>
              status === 'active' && (
                <Action
                  operation="revokeApiKey"
                  label="Revoke"
                  title={`Revoke ${id}?`}
                  danger
                  button={SMALL}
                  about={{ id }}
                  done="The key is revoked."
                >
                  <p>Whatever uses this key stops working. This cannot be undone.</p>
                </Action>
              ),
          },
        ]}
      />
    </Panel>
  );
}

function Sessions(): ReactNode {
  return (
    <Panel title="Signed in" flush>
      <List
        operation="listSessions"
        input={{}}
        size={10}
        keyOf={({ id }) => id}
        empty={<Empty title="Nobody is signed in" />}
        columns={[
          {
            head: 'Person',
            cell: ({ name, actor, roles, owners }) => (
              <>
                <Written text={name} />
                <Aside>
                  <Written text={[...roles.map(sentenceOf), ...owners, actor].join(' · ')} />
                </Aside>
              </>
            ),
          },
          { head: 'Since', kind: 'extra end', cell: ({ startedAt }) => <Time at={startedAt} /> },
          { head: 'Ends', kind: 'extra end', cell: ({ expiresAt }) => <Time at={expiresAt} /> },
          {
            head: 'Change',
            unheaded: true,
            kind: 'end',
            cell: ({ id, ended }) =>
              !ended && (
                <Action
                  operation="revokeSession"
                  label="End session"
                  title="End this session?"
                  button={SMALL}
                  about={{ id }}
                  done="The session has ended."
                >
                  <p>The person is signed out, and must sign in again to go on.</p>
                </Action>
              ),
          },
        ]}
      />
    </Panel>
  );
}

export function AccessPage(): ReactNode {
  const seesSessions = useMay('listSessions');
  return (
    <Page
      title="Access"
      lead="The programs and people that can use this gateway."
      actions={<NewKey />}
    >
      <Keys />
      {seesSessions && <Sessions />}
    </Page>
  );
}

import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { useSession } from '../api/hooks.ts';
import { Action, SMALL } from '../parts/action.tsx';
import { actorNameOf } from '../parts/actor-names.ts';
import { Aside, List } from '../parts/list.tsx';
import { Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { sentenceOf } from '../ui/words.ts';

function EndSession({ id, isOwn }: { id: string; isOwn: boolean }): ReactNode {
  return (
    <Action
      operation="revokeSession"
      about={{ id }}
      label="End session"
      title={isOwn ? 'End your own session?' : 'End this session?'}
      button={SMALL}
      done="The session has ended."
    >
      <p>{isOwn ? 'You are' : 'The person is'} signed out, and must sign in again to go on.</p>
    </Action>
  );
}

export function SessionsPage(): ReactNode {
  const { sessionId } = useSession();
  return (
    <Page title="Sessions" lead="The people who have signed in to this console, newest first.">
      <Panel flush>
        <List
          operation="listSessions"
          input={{}}
          keyOf={({ id }) => id}
          empty={<Empty title="Nobody is signed in" />}
          columns={[
            {
              head: 'Person',
              cell: ({ id, name, actor, roles, owners }) => (
                <>
                  <Group gap="xs">
                    <Written text={name} />
                    {id === sessionId && <Status value="current" label="This session" />}
                  </Group>
                  <Aside>
                    <Written
                      text={[...roles.map(sentenceOf), ...owners, actorNameOf(actor)].join(' · ')}
                    />
                  </Aside>
                </>
              ),
            },
            { head: 'Since', kind: 'extra end', cell: ({ startedAt }) => <Time at={startedAt} /> },
            {
              head: 'Ends',
              kind: 'extra end',
              cell: ({ ended, expiresAt }) => !ended && <Time at={expiresAt} />,
            },
            {
              head: 'Change',
              unheaded: true,
              kind: 'end',
              cell: ({ id, ended }) =>
                ended ? <Status value="ended" /> : <EndSession id={id} isOwn={id === sessionId} />,
            },
          ]}
        />
      </Panel>
    </Page>
  );
}

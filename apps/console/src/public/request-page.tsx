import type { RequestProgress } from '@handfast/contracts';
import { Button, Group } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { fetchJson, isOutage } from '../ui/http.ts';
import { Panel, Solo } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { Copyable } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { CLOSINGS, usePreview } from './preview.ts';

function Invited({ hash }: { hash: string }): ReactNode {
  return (
    <Loaded query={usePreview(hash.slice(1))}>
      {({ closedAs }) => (
        <Panel title={closedAs ? "The owner's invitation is closed" : 'The owner has invited you'}>
          {closedAs && <p>{CLOSINGS[closedAs]}</p>}
          <Group>
            <Button
              component="a"
              href={`/pair/accept${hash}`}
              variant={closedAs ? 'default' : undefined}
            >
              Read the terms
            </Button>
          </Group>
        </Panel>
      )}
    </Loaded>
  );
}

function Progress({ status, invitation, expiresAt }: RequestProgress): ReactNode {
  if (invitation) return <Invited hash={new URL(invitation).hash} />;
  if (status === 'answered') {
    return (
      <Panel title="The owner has answered">
        One owner has both agents, so the invitation is a secret, and only that owner was given it.
      </Panel>
    );
  }
  if (status === 'dismissed')
    return <Panel title="The owner has dismissed it">No invitation will follow.</Panel>;
  return (
    <Panel title="Waiting for the owner">
      <p>
        Keep this link to yourself, since the answer will appear here. The request lapses{' '}
        <Time at={expiresAt} />.
      </p>
      <Copyable label="Link to this request" text={location.href} />
    </Panel>
  );
}

export function RequestPage(): ReactNode {
  const request = useQuery({
    queryKey: ['request'],
    queryFn: () => fetchJson<RequestProgress>(location.pathname),
    refetchInterval: ({ state }) =>
      (state.data?.status === 'waiting' || isOutage(state.error)) && 5_000,
  });
  return (
    <Solo title="Your request to pair">
      <Loaded query={request}>{(progress) => <Progress {...progress} />}</Loaded>
    </Solo>
  );
}

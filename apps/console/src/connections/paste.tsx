import { Button, Group, Textarea } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useChange } from '../api/hooks.ts';
import { type Fields, Form } from '../ui/form.tsx';
import { Panel } from '../ui/layout.tsx';
import { Notice, Refused } from '../ui/states.tsx';

const UNANSWERED = {
  waiting: 'The request still waits for its owner. Try the same link later.',
  dismissed: 'The owner has dismissed the request. No invitation will follow.',
  answered:
    "One owner has both agents, so the invitation is a secret. It is on the connection's page.",
};

/** Takes an invitation's link or a request's, as mail and chat programs leave them. */
export function Paste(): ReactNode {
  const [, navigate] = useLocation();
  const open = (link: string): void =>
    navigate(`/invitation#${link.replace(/^.*(#|invitation=)|[^\w-]+$/g, '')}`);
  const follow = useChange('followRequest', ({ invitation }) => invitation && open(invitation));

  function read({ link = '' }: Fields): void {
    const whole = link.replace(/\s+/g, '');
    const [statusUrl] = /https?:\/\/[^#]*\/pair\/requests\/\w+/.exec(whole) ?? [];
    if (statusUrl) follow.mutate({ statusUrl });
    else open(whole);
  }

  return (
    <Panel>
      <Form onSubmit={read}>
        <Textarea
          name="link"
          label="Invitation link"
          description="Or the link to a request that you made."
          required
          rows={4}
          spellCheck={false}
          placeholder="https://…/pair/accept#…"
        />
        <Refused error={follow.error} />
        {follow.data && <Notice tone="wait">{UNANSWERED[follow.data.status]}</Notice>}
        <Group>
          <Button type="submit" loading={follow.isPending}>
            Read the terms
          </Button>
        </Group>
      </Form>
    </Panel>
  );
}

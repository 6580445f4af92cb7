import type { Approval } from '@handfast/contracts';
import { Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { useChange, useRead } from '../api/hooks.ts';
import { useMay } from '../api/may.ts';
import { ConnectionLink, DecisionLink, Party, TaskLink } from '../parts/links.tsx';
import { Parts } from '../parts/message-parts.tsx';
import { Detail, Page } from '../parts/page.tsx';
import { announce } from '../parts/toast.tsx';
import { Disclosure, Facts, Panel } from '../ui/layout.tsx';
import { Notice, Refused } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Json, Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { Outcome } from './outcome.tsx';

const PLAIN_MESSAGE = 'relay_to_principal';

function Message({ message }: { message: unknown }): ReactNode {
  if (!message)
    return <Notice tone="wait">It cannot be shown: it is over 1 MiB, or has been erased.</Notice>;
  return (
    <>
      <Parts parts={(message as { parts: object[] }).parts} />
      <Disclosure label="Show all of it, with its metadata">
        <Json value={message} />
      </Disclosure>
    </>
  );
}

function Verdict({ id, status }: Pick<Approval, 'id' | 'status'>): ReactNode {
  const approve = useChange('approveCall', () => announce('The call is approved.'));
  const refuse = useChange('refuseCall', () => announce('The call is refused.'));
  const [mayApprove, mayRefuse] = [useMay('approveCall', { id }), useMay('refuseCall', { id })];
  const isTaken = [approve, refuse].some(({ isPending, isSuccess }) => isPending || isSuccess);
  return (
    <>
      {/* It outlasts the buttons, since the usual cause is that someone else has answered. */}
      <Refused error={approve.error ?? refuse.error} />
      {status === 'pending' && (
        <Group gap="xs">
          {mayApprove && (
            <Button disabled={isTaken} onClick={() => approve.mutate({ id })}>
              Approve and deliver
            </Button>
          )}
          {mayRefuse && (
            <Button
              variant="default"
              c="var(--bad)"
              disabled={isTaken}
              onClick={() => refuse.mutate({ id })}
            >
              Refuse
            </Button>
          )}
        </Group>
      )}
    </>
  );
}

export function ApprovalPage(): ReactNode {
  const { id = '' } = useParams();
  return (
    <Detail
      query={useRead('showApproval', { id }, { live: true })}
      title="Held call"
      parent={['Approvals', '/approvals']}
    >
      {(call, parent) => (
        <Page title="Held call" parent={parent} status={<Status value={call.status} />} narrow>
          {call.status !== 'pending' && (
            <Notice tone={call.status === 'approved' ? 'good' : 'bad'}>
              <Outcome {...call} />
            </Notice>
          )}
          {call.prompts.map((prompt) => (
            <Notice key={prompt} title="The terms ask">
              <Written text={prompt} />
            </Notice>
          ))}
          <Panel>
            <Facts
              of={{
                From: <Party did={call.caller} linked />,
                To: <Party did={call.callee} linked />,
                Action: call.action && call.action !== PLAIN_MESSAGE && (
                  <Written text={call.action} />
                ),
                Received: <Time at={call.time} as="both" />,
                Lapses: call.status === 'pending' && <Time at={call.expiresAt} as="both" />,
                Settled: call.settledAt && <Time at={call.settledAt} as="both" />,
                Connection: <ConnectionLink id={call.connectionId} />,
                Task: <TaskLink id={call.taskId} />,
                Decision: (
                  <DecisionLink id={id}>
                    <code>{id}</code>
                  </DecisionLink>
                ),
              }}
            />
          </Panel>
          <Panel title="Message">
            <Message message={call.message} />
          </Panel>
          <Verdict id={id} status={call.status} />
        </Page>
      )}
    </Detail>
  );
}

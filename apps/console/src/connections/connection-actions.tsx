import { Textarea } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Output } from '../api/client.ts';
import { useSession } from '../api/hooks.ts';
import { useMay } from '../api/may.ts';
import { Action } from '../parts/action.tsx';
import { Go } from '../parts/page.tsx';
import { Bearer } from './handover.tsx';
import { TestMessage } from './test-message.tsx';

export function ConnectionActions({
  connection,
}: {
  connection: Output<'showConnection'>;
}): ReactNode {
  const { connectionId, status, kind, subject, audience, partner, suspendedBy } = connection;
  const about = { connectionId };
  const isInForce = status === 'active' || status === 'suspended';
  const isOffer = status === 'proposed';
  // An acceptance is for the one who may resume: the owner who enforces the terms.
  const isKeeper = useMay('resumeConnection', about);
  const isAdmin = useSession().roles.includes('admin');
  const isHeld = suspendedBy.includes('owner');
  const { suspendedByAdmin } = connection;
  return (
    <>
      <TestMessage connections={status === 'active' ? [connection] : []} />
      {isInForce && kind !== 'local' && audience !== partner && (
        <Action
          operation="connectionToken"
          label="Show token"
          title="The caller's token"
          about={about}
          outcome={({ bearer }) => <Bearer bearer={bearer} />}
        >
          <p>
            The token lets its holder call on these terms. The ledger records that you asked for it.
          </p>
        </Action>
      )}
      {(isInForce || status === 'expired') && !isHeld && subject !== partner && (
        <Go
          needs="proposeConnection"
          about={{ agent: subject }}
          variant="default"
          to={`/connections/${connectionId}/renew`}
        >
          Renew
        </Go>
      )}
      {isOffer && kind === 'remote' && isKeeper && (
        <Action
          operation="completeConnection"
          label="Enter acceptance"
          title="Enter an acceptance"
          confirm="Complete"
          input={({ acceptance = '' }) => ({ acceptance })}
          done="The acceptance is recorded."
        >
          <Textarea
            name="acceptance"
            label="Token"
            required
            data-autofocus
            rows={4}
            description="If the caller's gateway cannot reach this one, its owner sends you the token by hand."
          />
        </Action>
      )}
      {isHeld && (isAdmin || !suspendedByAdmin) && (
        <Action
          operation="resumeConnection"
          label="Resume"
          title="Resume this connection?"
          about={about}
          done="Your suspension is lifted."
        >
          <p>
            Calls that its terms allow go through again, unless the partner has suspended it too.
          </p>
        </Action>
      )}
      {isInForce && (!isHeld || (isAdmin && !suspendedByAdmin)) && (
        <Action
          operation="suspendConnection"
          label={isHeld ? 'Suspend as admin' : 'Suspend'}
          title="Suspend this connection?"
          about={about}
          done="The connection is suspended."
        >
          <p>Calls are refused until you resume it, and tasks that are running are cancelled.</p>
        </Action>
      )}
      {(isInForce || isOffer) && (
        <Action
          operation="revokeConnection"
          label={isOffer ? 'Withdraw' : 'Revoke'}
          title={isOffer ? 'Withdraw this invitation?' : 'Revoke this connection?'}
          danger
          about={about}
          done={isOffer ? 'The invitation is withdrawn.' : 'The connection is revoked.'}
        >
          <p>
            This cannot be undone. No call goes through until both owners have signed new terms.
          </p>
        </Action>
      )}
    </>
  );
}

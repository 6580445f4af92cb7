import { Textarea } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Output } from '../api/client.ts';
import { useOwns, useSession } from '../api/hooks.ts';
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
  const input = (): { connectionId: string } => ({ connectionId });
  const isInForce = status === 'active' || status === 'suspended';
  const isOffer = status === 'proposed';
  const owns = useOwns();
  // The callee's owner enforces the terms or, if the callee is elsewhere, the caller's.
  const isKeeper = owns(partner === subject ? audience : subject);
  const isAdmin = useSession().roles.includes('admin');
  const isHeld = suspendedBy.includes('owner');
  const { suspendedByAdmin } = connection;
  return (
    <>
      <TestMessage connections={status === 'active' ? [connection] : []} />
      {isInForce && kind !== 'local' && audience !== partner && owns(audience) && (
        <Action
          operation="connectionToken"
          label="Show token"
          title="The caller's token"
          input={input}
          outcome={({ bearer }) => <Bearer bearer={bearer} />}
        >
          <p>
            The token lets its holder call on these terms. The ledger records that you asked for it.
          </p>
        </Action>
      )}
      {(isInForce || status === 'expired') && !isHeld && subject !== partner && owns(subject) && (
        <Go needs="proposeConnection" variant="default" to={`/connections/${connectionId}/renew`}>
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
      {isKeeper && isHeld && (isAdmin || !suspendedByAdmin) && (
        <Action
          operation="resumeConnection"
          label="Resume"
          title="Resume this connection?"
          input={input}
          done="Your suspension is lifted."
        >
          <p>
            Calls that its terms allow go through again, unless the partner has suspended it too.
          </p>
        </Action>
      )}
      {isInForce && isKeeper && (!isHeld || (isAdmin && !suspendedByAdmin)) && (
        <Action
          operation="suspendConnection"
          label={isHeld ? 'Suspend as admin' : 'Suspend'}
          title="Suspend this connection?"
          input={input}
          done="The connection is suspended."
        >
          <p>Calls are refused until you resume it, and tasks that are running are cancelled.</p>
        </Action>
      )}
      {(isInForce || isOffer) && (owns(subject) || owns(audience)) && (
        <Action
          operation="revokeConnection"
          label={isOffer ? 'Withdraw' : 'Revoke'}
          title={isOffer ? 'Withdraw this invitation?' : 'Revoke this connection?'}
          danger
          input={input}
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

import { Textarea } from '@mantine/core';
import type { ReactNode } from 'react';
import { useIsOwnOnly, useMay } from '../api/may.ts';
import { Action, PRIMARY } from '../parts/action.tsx';
import { Go } from '../parts/page.tsx';
import { Bearer, InvitationToSend } from './handover.tsx';
import type { Shown } from './notices.tsx';
import { Rotation } from './rotation.tsx';
import { isInForce, isRenewable } from './standing.ts';
import { TestMessage } from './test-message.tsx';

function OfferActions({ connection }: Shown): ReactNode {
  const { connectionId, kind, subject } = connection;
  const about = { connectionId };
  // An acceptance names its connection only inside, so the question is put of the invitation.
  const isProposer = useMay('connectionInvitation', about);
  return (
    <>
      {connection.ownKeyHolders?.includes(subject) === false && (
        <Action
          operation="connectionInvitation"
          about={about}
          label="Show invitation"
          title="The invitation"
          confirm="Show"
          button={PRIMARY}
          outcome={(invited) => <InvitationToSend proposed={invited} />}
        >
          <p>
            The caller's owner accepts through this link. If one owner has both agents it is a
            secret, and the ledger records that you asked for it.
          </p>
        </Action>
      )}
      {kind === 'remote' && isProposer && (
        <Action
          operation="completeConnection"
          label="Enter acceptance"
          title="Enter an acceptance"
          confirm="Complete"
          input={({ acceptance = '' }) => ({ acceptance, connectionId })}
          done="The acceptance is recorded."
        >
          <Textarea
            name="acceptance"
            label="Bearer"
            required
            data-autofocus
            rows={4}
            description="If the caller's gateway cannot reach this one, its owner sends you the bearer by hand."
          />
        </Action>
      )}
    </>
  );
}

function Suspension({ connection }: Shown): ReactNode {
  const { connectionId, suspendedBy, suspendedByAdmin } = connection;
  const resumesAsOwner = useIsOwnOnly('resumeConnection');
  const suspendsAsOwner = useIsOwnOnly('suspendConnection');
  const isHeld = suspendedBy.includes('owner');
  const overrules = !suspendsAsOwner && !suspendedByAdmin;
  return (
    <>
      {isHeld && !(resumesAsOwner && suspendedByAdmin) && (
        <Action
          operation="resumeConnection"
          about={{ connectionId }}
          label="Resume"
          title="Resume this connection?"
          done="The suspension is lifted."
        >
          <p>
            Calls that its terms allow go through again, unless the partner has suspended it too.
          </p>
        </Action>
      )}
      {isInForce(connection) && (!isHeld || overrules) && (
        <Action
          operation="suspendConnection"
          about={{ connectionId }}
          label={isHeld ? 'Suspend as admin' : 'Suspend'}
          title="Suspend this connection?"
          done="The connection is suspended."
        >
          <p>
            Calls are refused until it is resumed, and tasks that are running are cancelled.
            {overrules && ' Only an admin can resume it.'}
          </p>
        </Action>
      )}
    </>
  );
}

function Revocation({ connection }: Shown): ReactNode {
  const { connectionId, status, agreement, replaces } = connection;
  const shared = { operation: 'revokeConnection', about: { connectionId }, danger: true } as const;
  if (status === 'proposed')
    return (
      <Action
        {...shared}
        label="Withdraw"
        title="Withdraw this invitation?"
        done="The invitation is withdrawn."
      >
        <p>
          It can never be accepted afterwards.
          {replaces && ' The connection that it would renew stays as it is.'}
        </p>
      </Action>
    );
  return (
    isRenewable(connection) && (
      <Action
        {...shared}
        label="Revoke"
        title="Revoke this connection?"
        done="The connection is revoked."
      >
        <p>
          This cannot be undone. It ends its renewals too, and tasks that are running are cancelled.{' '}
          {agreement
            ? 'No agreement covers these two agents until they are reinstated.'
            : 'To call on these terms again, both owners must sign anew.'}
        </p>
      </Action>
    )
  );
}

export function ConnectionActions(shown: Shown): ReactNode {
  const { connection, line } = shown;
  const { connectionId, status, kind, subject, audience, partner, agreement } = connection;
  const about = { connectionId };
  const reinstatesAsOwner = useIsOwnOnly('reinstateConnection');
  const isOursToRenew =
    isRenewable(connection) &&
    !agreement &&
    subject !== partner &&
    !connection.suspendedBy.includes('owner') &&
    connection.ownKeyHolders?.includes(subject) === false;
  return (
    <>
      <TestMessage
        connections={status === 'active' && !connection.isUnconfirmed ? [connection] : []}
      />
      {isInForce(connection) && kind !== 'local' && audience !== partner && (
        <Action
          operation="connectionToken"
          about={about}
          label="Show bearer"
          title="The caller's bearer"
          outcome={({ bearer }) => <Bearer bearer={bearer} />}
        >
          <p>
            The bearer lets its holder call on these terms. The ledger records that you asked for
            it.
          </p>
        </Action>
      )}
      <Rotation {...shown} />
      {isOursToRenew && (
        <Go
          needs="proposeConnection"
          about={{ agent: subject }}
          variant="default"
          to={`/connections/${connectionId}/renew`}
        >
          Renew
        </Go>
      )}
      {status === 'proposed' && <OfferActions {...shown} />}
      {line?.stopsAgreements &&
        line.current === connectionId &&
        !(reinstatesAsOwner && line.isStoppedByAdmin) && (
          <Action
            operation="reinstateConnection"
            about={about}
            label="Reinstate"
            title="Let agreements cover these two agents again?"
            done="Agreements cover them again."
          >
            <p>
              Their next call gets a new connection from its agreement. Any suspended connection
              between them is resumed, and this one stays revoked.
            </p>
          </Action>
        )}
      <Suspension {...shown} />
      <Revocation {...shown} />
    </>
  );
}

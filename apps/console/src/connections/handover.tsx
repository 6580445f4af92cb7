import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Output } from '../api/client.ts';
import { useMay } from '../api/may.ts';
import { Party } from '../parts/links.tsx';
import { Go } from '../parts/page.tsx';
import { Notice } from '../ui/states.tsx';
import { Copyable, Written } from '../ui/text.tsx';

export const invitationPathOf = (invitation: string): string =>
  `/invitation${new URL(invitation).hash}`;

/** What to do with an invitation that has just been signed. */
export function InvitationToSend({
  proposed,
}: {
  proposed: Output<'connectionInvitation'> & Partial<Output<'proposeConnection'>>;
}): ReactNode {
  const { invitation, isSecret, delivery, audience, kind } = proposed;
  const mayAnswer = useMay('acceptInvitation', { invitation });
  return (
    <>
      {delivery?.delivered && (
        <Notice tone="good">It is in the inbox of the caller's owner.</Notice>
      )}
      {delivery?.problem && (
        <Notice tone="wait" title="It could not be sent to the caller's owner">
          <Written text={delivery.problem} />
        </Notice>
      )}
      {isSecret && (
        <Notice tone="wait" title="This link is as secret as the bearer">
          One owner has both agents, so it holds every signature that the bearer will.
        </Notice>
      )}
      <p>
        The owner of <Party did={audience} /> accepts through this link.
      </p>
      <Copyable label="Invitation" text={invitation} />
      {kind === 'hosted' && mayAnswer && (
        <Group>
          <Go needs="acceptInvitation" to={invitationPathOf(invitation)}>
            Answer as the caller's owner
          </Go>
        </Group>
      )}
    </>
  );
}

export function Bearer({ bearer }: { bearer: string }): ReactNode {
  return (
    <>
      <p>
        An A2A client sends this bearer as <code>Authorization: Bearer</code>. Keep it secret.
      </p>
      <Copyable label="Bearer" text={bearer} />
    </>
  );
}

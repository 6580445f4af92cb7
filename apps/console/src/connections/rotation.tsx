import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Output } from '../api/client.ts';
import { Action } from '../parts/action.tsx';
import { Party } from '../parts/links.tsx';
import { Go } from '../parts/page.tsx';
import { Notice } from '../ui/states.tsx';
import { Copyable, Written } from '../ui/text.tsx';
import { Bearer } from './handover.tsx';
import type { Shown } from './notices.tsx';
import { OverlapField } from './overlap.tsx';
import { canSignAgain, isInForce } from './standing.ts';

function Rotated({
  connectionId,
  status,
  audience,
  bearer,
  invitation,
  delivery,
}: Output<'rotateConnection'>): ReactNode {
  return (
    <>
      {delivery?.problem && (
        <Notice tone="wait" title="The partner's gateway has not taken it yet">
          <Written text={delivery.problem} />
        </Notice>
      )}
      {bearer ? (
        <Bearer bearer={bearer} />
      ) : (
        <p>
          The owner of <Party did={audience} />{' '}
          {status === 'proposed'
            ? 'gets the new bearer by accepting the same terms again'
            : 'can fetch the new bearer'}
          .{status === 'proposed' && delivery?.delivered && ' Their gateway has the offer.'}
          {invitation && ' Send them this link.'}
        </p>
      )}
      {invitation && <Copyable label="Invitation" text={invitation} />}
      <Group>
        <Go
          needs="showConnection"
          about={{ connectionId }}
          variant="default"
          to={`/connections/${connectionId}`}
        >
          Go to the new connection
        </Go>
      </Group>
    </>
  );
}

export function Rotation({ connection }: Shown): ReactNode {
  const { connectionId, kind, partner, subject, isUnconfirmed } = connection;
  const isPossible =
    isInForce(connection) && !isUnconfirmed && kind !== 'local' && canSignAgain(connection);
  return (
    <Action
      operation="rotateConnection"
      about={{ connectionId }}
      label="Rotate bearer"
      title="Replace the caller's bearer?"
      confirm="Rotate"
      // A rotation ends this connection, and the dialog must outlast that to show the new bearer.
      button={{ display: isPossible ? undefined : 'none' }}
      input={({ overlapSeconds }) => ({ overlapSeconds: Number(overlapSeconds ?? 0) })}
      outcome={(rotated) => <Rotated {...rotated} />}
    >
      <p>
        The same terms are signed again, with the same expiry. Tasks go on, but what the old bearer
        has open ends with it: waits, streams and pushes.
      </p>
      {partner === subject ? (
        <p>The partner's gateway is asked to stop the old bearer at once.</p>
      ) : (
        <OverlapField none="At once" />
      )}
      {kind === 'remote' && partner !== subject && (
        <p>Once it has stopped, the partner's calls are refused until it accepts the new one.</p>
      )}
    </Action>
  );
}

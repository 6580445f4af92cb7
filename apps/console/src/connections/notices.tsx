import type { ReactNode } from 'react';
import type { Output } from '../api/client.ts';
import { ConnectionLink, Party } from '../parts/links.tsx';
import { Go } from '../parts/page.tsx';
import { Notice } from '../ui/states.tsx';
import { Fingerprint, Written } from '../ui/text.tsx';
import { Time, useNow } from '../ui/time.tsx';
import { invitationPathOf } from './handover.tsx';
import { isRenewable, standingOf, successorOf } from './standing.ts';

type Line = Output<'showLine'>;

export interface Shown {
  connection: Output<'showConnection'>;
  /** An approver sees none. */
  line?: Line;
}

const ENDINGS: Record<string, string> = {
  agreement_ended: 'Its agreement was removed, or no longer covers these two agents.',
  agreement_unusable: "Its agreement's terms can no longer be signed.",
  explicit_connection: 'Terms signed for these two agents took the place of its agreement.',
  pair_stopped: 'Another connection between these two agents was suspended or revoked.',
  pruned: 'Its entry was taken out of the applied file.',
};

function Wait({ awaits, connection }: Pick<Line['waiting'][number], 'awaits'> & Shown): ReactNode {
  const { subject, audience, partner } = connection;
  if (awaits === 'acceptance')
    return (
      <>
        the owner of <Party did={audience} /> to accept it
      </>
    );
  if (awaits === 'confirmation')
    return (
      <>
        the gateway of <Party did={subject} /> to confirm it
      </>
    );
  const isTheirs = partner === subject && !connection.suspendedBy.includes('owner');
  return isTheirs ? 'the partner to resume the connection' : 'the connection to be resumed here';
}

/** Only the callee's gateway knows of an overlap. */
function OldBearer({ until }: { until: string | null }): ReactNode {
  const now = useNow();
  if (!until || Date.parse(until) <= now) return 'The old bearer has stopped.';
  return (
    <>
      The old bearer stops <Time at={until} />, or sooner if a later one is rotated or revoked.
    </>
  );
}

function Replaced({ connection, line }: Shown): ReactNode {
  const { overlapUntil, bearerRetiredAt, partner, subject } = connection;
  const successor = successorOf(connection) ?? '';
  return (
    <Notice title={bearerRetiredAt ? 'Its bearer was rotated' : 'It was renewed'}>
      <ConnectionLink id={successor} /> took its place.{' '}
      {line && ![successor, connection.connectionId].includes(line.current) && (
        <>
          The latest is <ConnectionLink id={line.current} />.{' '}
        </>
      )}
      {partner !== subject && <OldBearer until={overlapUntil} />}
    </Notice>
  );
}

function Barred({ did, status }: { did: string; status: string }): ReactNode {
  return (
    <Notice tone="wait" title="Its terms stand, but calls are refused">
      <Party did={did} linked />{' '}
      {status === 'active' ? 'lacks the authority for them' : `is ${status.replaceAll('_', ' ')}`}.
    </Notice>
  );
}

function Standing(shown: Shown): ReactNode {
  const { connection, line } = shown;
  const { connectionId, reason, replaces, suspendedBy, suspendedByAdmin, endedBy } = connection;
  const where = endedBy === 'partner' ? 'by the partner' : 'on this gateway';
  const standing = standingOf(connection, useNow());
  switch (standing) {
    case 'active':
      return null;
    case 'proposed':
    case 'unconfirmed': {
      const { awaits = standing === 'proposed' ? 'acceptance' : 'confirmation' } =
        line?.waiting.find((one) => one.connectionId === connectionId) ?? {};
      return (
        <Notice tone="wait" title="It is not in force yet">
          It waits for <Wait awaits={awaits} {...shown} />.{' '}
          {replaces && (
            <>
              Then it replaces <ConnectionLink id={replaces} />.
            </>
          )}
        </Notice>
      );
    }
    case 'suspended': {
      const here = suspendedByAdmin ? 'an admin or a responder' : 'an owner here';
      const holders = suspendedBy.map((side) => (side === 'owner' ? here : 'the partner'));
      return (
        <Notice tone="wait">Calls are refused. It was suspended by {holders.join(' and ')}.</Notice>
      );
    }
    case 'blocked':
      return connection.barredAgent && <Barred {...connection.barredAgent} />;
    case 'bearer_stopped':
      return (
        <Notice tone="wait">
          Its bearer has stopped. Calls with it are refused until a renewal is in force.
        </Notice>
      );
    case 'renewed':
    case 'rotated':
      return <Replaced {...shown} />;
    case 'expired':
      return isRenewable(connection) ? (
        <Notice tone="wait">It has expired. Calls are refused until it is renewed.</Notice>
      ) : (
        <Notice>The invitation expired with no answer.</Notice>
      );
    case 'overtaken':
      return (
        <Notice>
          It can no longer be accepted, since {replaces && <ConnectionLink id={replaces} />}, which
          it would renew, has ended.
        </Notice>
      );
    case 'declined':
    case 'withdrawn':
      return (
        <Notice>
          The invitation was {standing} {where}.
        </Notice>
      );
    default:
      return (
        <Notice>
          It has ended for good. {ENDINGS[reason ?? ''] ?? `It was revoked ${where}.`}{' '}
          {line?.stopsAgreements &&
            'No agreement covers these two agents until they are reinstated.'}
        </Notice>
      );
  }
}

/** Why calls do not go through, and what waits for whom. */
export function Notices(shown: Shown): ReactNode {
  const { connection, line } = shown;
  const { connectionId, partnerInformed, partnerProblem, unconfirmedOwner, isUnconfirmed } =
    connection;
  const waiting = line?.current === connectionId ? line.waiting : [];
  return (
    <>
      <Standing {...shown} />
      {unconfirmedOwner && isRenewable(connection) && (
        <Notice
          tone="bad"
          title="The partner's owner has a new key, for which the old one has not vouched"
        >
          Compare this fingerprint with what they tell you by another route before you sign a
          renewal.
          <Fingerprint text={unconfirmedOwner.fingerprint ?? unconfirmedOwner.did} />
        </Notice>
      )}
      {waiting.map(({ connectionId: id, awaits, invitation }) => (
        <Notice key={id} tone="wait" title="A renewal is waiting">
          {invitation ? <code>{id}</code> : <ConnectionLink id={id} />} waits for{' '}
          <Wait awaits={awaits} {...shown} />.{' '}
          {invitation && (
            <Go
              needs="reviewInvitation"
              about={{ invitation }}
              size="compact-xs"
              to={invitationPathOf(invitation)}
            >
              Review
            </Go>
          )}
        </Notice>
      ))}
      {partnerInformed === false && (partnerProblem || !isUnconfirmed) && (
        <Notice tone="wait" title="The partner's gateway has not taken the last change yet">
          {partnerProblem && <Written text={partnerProblem} />} This gateway tries again until the
          terms expire.
        </Notice>
      )}
    </>
  );
}

import type { Connection } from '@handfast/contracts';
import { stringifyJson } from '@handfast/json/exact-numbers';
import { Button, Group } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { useLocationProperty } from 'wouter/use-browser-location';
import { call, type Output } from '../api/client.ts';
import { useChange, useRead } from '../api/hooks.ts';
import { useMay } from '../api/may.ts';
import { CompareFingerprints, Identity } from '../consent/identity.tsx';
import { Terms } from '../consent/terms.tsx';
import { Action } from '../parts/action.tsx';
import { pathWith } from '../parts/address.ts';
import { ConnectionLink, Party } from '../parts/links.tsx';
import { Go, Page } from '../parts/page.tsx';
import { announce } from '../parts/toast.tsx';
import { Panel } from '../ui/layout.tsx';
import { Loaded, Notice, Refused } from '../ui/states.tsx';
import { Copyable, Written } from '../ui/text.tsx';
import { Bearer } from './handover.tsx';
import { useHasRuntime, useKeepsOwnKey } from './own-agent.ts';
import { Paste } from './paste.tsx';

function Accepted({
  connectionId,
  bearer,
  baseUrl,
  delivery,
}: Output<'acceptInvitation'>): ReactNode {
  return (
    <Panel title={delivery?.delivered === false ? 'You have accepted' : 'The agents are paired'}>
      {delivery?.delivered === false && (
        <Notice tone="wait" title="The proposer's gateway has not put it in force yet">
          <Written text={delivery.problem ?? ''} /> This gateway goes on trying, and the bearer
          works once it has. If it cannot be reached, send its owner the bearer, privately.
        </Notice>
      )}
      <Bearer bearer={bearer} />
      {baseUrl && (
        <>
          <p>It calls the agent at this base URL.</p>
          <Copyable label="Base URL" text={baseUrl} />
        </>
      )}
      <Group>
        <Go needs="showConnection" to={`/connections/${connectionId}`}>
          Go to the connection
        </Go>
      </Group>
    </Panel>
  );
}

const rulesOf = ({ purpose, policies, obligations }: Connection): string =>
  stringifyJson([purpose, policies, obligations]);

interface ReviewProps {
  invitation: string;
  onAccepted: (accepted: Output<'acceptInvitation'>) => void;
}

/** An invitation may be as good as the bearer, so each answer takes it out of the tab's history. */
function Answer({
  invitation,
  onAccepted,
  review,
}: ReviewProps & { review: Output<'reviewInvitation'> }): ReactNode {
  const [, navigate] = useLocation();
  const mayAccept = useMay('acceptInvitation', { invitation });
  const accept = useChange('acceptInvitation');
  const { subject, audience, replaces, parties, isNewOwner, kind } = review;
  const old = useRead(
    'showConnection',
    { connectionId: replaces ?? '' },
    { enabled: !!replaces },
  ).data;
  const isHeldHere = old?.suspendedBy.includes('owner');
  const keepsOwnKey = useKeepsOwnKey(audience);
  const canGrantBack = useHasRuntime(audience, !replaces);

  function show(accepted: Output<'acceptInvitation'>): void {
    onAccepted(accepted);
    navigate('/invitation', { replace: true });
  }

  function grantBack(accepted: Output<'acceptInvitation'>): void {
    // The owner must see that the proposer has not been told.
    if (accepted.delivery?.delivered === false) return show(accepted);
    announce('Accepted. Now set the terms for the other direction.');
    navigate(pathWith('/connections/new', { agent: audience, peer: subject }), { replace: true });
  }

  return (
    <>
      <Panel title="What is offered">
        <Terms
          terms={review}
          facts={{
            'Your agent': <Party did={audience} />,
            'May call': <Party did={subject} />,
            Replaces: replaces && <ConnectionLink id={replaces} />,
            Changes:
              old &&
              (rulesOf(old) === rulesOf(review) ? (
                'Only the expiry and the bearer'
              ) : (
                <b>The purpose, rules or limits are not the same</b>
              )),
          }}
        />
      </Panel>
      <Panel title="Who offers it">
        <Identity party={parties.subject} />
        <CompareFingerprints />
      </Panel>
      {isNewOwner && (
        <Notice tone="bad" title="The owner has a new key, for which the old one has not vouched">
          Accept only if the owner confirms its fingerprint by another route.
        </Notice>
      )}
      {old?.status === 'suspended' && (
        <Notice tone="wait" title="The connection that this renews is suspended">
          {isHeldHere
            ? `It must be resumed${kind === 'hosted' ? " by the callee's owner or an admin" : ''} before you can accept.`
            : 'If you accept, the renewal waits until the partner resumes it.'}
        </Notice>
      )}
      {keepsOwnKey && (
        <Notice tone="wait">The owner keeps its own key, so it accepts on the command line.</Notice>
      )}
      <Refused error={accept.error} />
      {mayAccept && (
        <Group gap="xs">
          {!isHeldHere && !keepsOwnKey && (
            <Button
              loading={accept.isPending}
              onClick={() => accept.mutate({ invitation }, { onSuccess: show })}
            >
              Accept
            </Button>
          )}
          {canGrantBack && !keepsOwnKey && (
            <Button
              variant="default"
              disabled={accept.isPending}
              onClick={() => accept.mutate({ invitation }, { onSuccess: grantBack })}
            >
              Accept and grant back
            </Button>
          )}
          <Action
            operation="declineInvitation"
            label="Decline"
            title="Decline this invitation?"
            danger
            about={{ invitation }}
            done="The invitation is declined."
            onDone={() => navigate('/connections', { replace: true })}
          >
            <p>It can never be accepted afterwards, and its proposer is told.</p>
          </Action>
        </Group>
      )}
    </>
  );
}

function Review(props: ReviewProps): ReactNode {
  const { invitation } = props;
  // Read once, since an invitation that has been answered can no longer be reviewed.
  const review = useQuery({
    queryKey: ['invitation', invitation],
    queryFn: () => call('reviewInvitation', { invitation }),
    staleTime: Infinity,
    gcTime: 0,
  });
  const loaded = <Loaded query={review}>{(data) => <Answer {...props} review={data} />}</Loaded>;
  return review.data ? loaded : <Panel flush>{loaded}</Panel>;
}

export function InvitationPage(): ReactNode {
  const invitation = useLocationProperty(() => location.hash.slice(1));
  const [accepted, setAccepted] = useState<Output<'acceptInvitation'>>();
  return (
    <Page title="An invitation to pair" parent={['Connections', '/connections']} narrow>
      {invitation && <Review key={invitation} invitation={invitation} onAccepted={setAccepted} />}
      {!invitation && (accepted ? <Accepted {...accepted} /> : <Paste />)}
    </Page>
  );
}

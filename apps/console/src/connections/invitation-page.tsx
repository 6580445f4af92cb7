import { Button, Group, Textarea } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { useLocationProperty } from 'wouter/use-browser-location';
import { call, type Output } from '../api/client.ts';
import { useChange } from '../api/hooks.ts';
import { useMay } from '../api/may.ts';
import { CompareFingerprints, Identity } from '../consent/identity.tsx';
import { Terms } from '../consent/terms.tsx';
import { Action } from '../parts/action.tsx';
import { pathWith } from '../parts/address.ts';
import { ConnectionLink, Party } from '../parts/links.tsx';
import { Go, Page } from '../parts/page.tsx';
import { announce } from '../parts/toast.tsx';
import { Form } from '../ui/form.tsx';
import { Panel } from '../ui/layout.tsx';
import { Loaded, Notice, Refused } from '../ui/states.tsx';
import { Copyable, Written } from '../ui/text.tsx';
import { Bearer } from './handover.tsx';

function Accepted({
  connectionId,
  bearer,
  baseUrl,
  delivery,
}: Output<'acceptInvitation'>): ReactNode {
  return (
    <Panel title="The agents are paired">
      {delivery?.delivered === false && (
        <Notice tone="wait" title="The proposer's gateway has not been told yet">
          <Written text={delivery.problem ?? ''} /> Calls are refused until it is. You can send its
          owner the token, privately.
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
  const { subject, audience, replaces, parties } = review;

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
          }}
        />
      </Panel>
      <Panel title="Who offers it">
        <Identity party={parties.subject} />
        <CompareFingerprints />
      </Panel>
      <Refused error={accept.error} />
      {mayAccept && (
        <Group gap="xs">
          <Button
            loading={accept.isPending}
            onClick={() => accept.mutate({ invitation }, { onSuccess: show })}
          >
            Accept
          </Button>
          <Button
            variant="default"
            disabled={accept.isPending}
            onClick={() => accept.mutate({ invitation }, { onSuccess: grantBack })}
          >
            Accept and grant back
          </Button>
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

function Paste(): ReactNode {
  const [, navigate] = useLocation();
  return (
    <Panel>
      <Form
        onSubmit={({ link = '' }) =>
          navigate(
            `/invitation#${link.replace(/\s+/g, '').replace(/^.*(#|invitation=)|[^\w-]+$/g, '')}`,
          )
        }
      >
        <Textarea
          name="link"
          label="Invitation link"
          required
          rows={4}
          spellCheck={false}
          placeholder="https://…/pair/accept#…"
        />
        <Group>
          <Button type="submit">Read the terms</Button>
        </Group>
      </Form>
    </Panel>
  );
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

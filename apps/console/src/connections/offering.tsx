import { Button, Group } from '@mantine/core';
import { type ReactNode, useEffect } from 'react';
import type { Input, Output } from '../api/client.ts';
import { useChange } from '../api/hooks.ts';
import { Terms } from '../consent/terms.tsx';
import { useFilters } from '../parts/address.ts';
import { ConnectionLink } from '../parts/links.tsx';
import { type Fields, Form } from '../ui/form.tsx';
import { Panel } from '../ui/layout.tsx';
import { Notice, Refused } from '../ui/states.tsx';
import { Written } from '../ui/text.tsx';
import { InvitationToSend } from './handover.tsx';

export type Offer = Input<'draftConnection'>;

interface SigningProps {
  offer: Offer;
  draft: Output<'draftConnection'>;
  back: () => void;
}

function Signing({
  offer,
  draft: { terms, digest, warnings, ...plain },
  back,
}: SigningProps): ReactNode {
  const [{ request }] = useFilters();
  const propose = useChange('proposeConnection');
  useEffect(() => {
    scrollTo(0, 0);
  }, []);

  if (propose.data) {
    return (
      <Panel
        title="The invitation is signed"
        actions={<ConnectionLink id={propose.data.connectionId} />}
      >
        {request && !propose.data.isSecret && (
          <Notice tone="good">Whoever asked can now read it at their request's link.</Notice>
        )}
        <InvitationToSend proposed={propose.data} />
      </Panel>
    );
  }
  return (
    <Panel title="Check the terms">
      <Terms
        terms={{ ...terms, ...plain, policies: terms.cedar_policies }}
        facts={{
          Caller: <code>{terms.audience}</code>,
          'May call': <code>{terms.subject}</code>,
          Replaces: terms.replaces && <ConnectionLink id={terms.replaces} />,
        }}
      />
      {warnings?.map((warning) => (
        <Notice key={warning} tone="wait">
          <Written text={warning} />
        </Notice>
      ))}
      <Refused error={propose.error} />
      <Group gap="xs">
        <Button
          loading={propose.isPending}
          onClick={() => propose.mutate({ ...offer, request, reviewed: digest, send: true })}
        >
          Sign and invite
        </Button>
        <Button variant="default" onClick={back}>
          Change them
        </Button>
      </Group>
    </Panel>
  );
}

interface Props {
  offerOf: (fields: Fields) => Offer;
  children: ReactNode;
}

/** A form for an offer, whose terms are shown before they can be signed. */
export function Offering({ offerOf, children }: Props): ReactNode {
  const draft = useChange('draftConnection');
  return (
    <>
      {draft.isSuccess && <Signing offer={draft.variables} draft={draft.data} back={draft.reset} />}
      <div hidden={draft.isSuccess}>
        <Form onSubmit={(fields) => draft.mutate(offerOf(fields))}>
          {children}
          <Refused error={draft.error} />
          <Group>
            <Button type="submit" loading={draft.isPending}>
              Review the terms
            </Button>
          </Group>
        </Form>
      </div>
    </>
  );
}

import { Button, Group } from '@mantine/core';
import { type ReactNode, useEffect, useState } from 'react';
import type { Input, Output } from '../api/client.ts';
import { useChange } from '../api/hooks.ts';
import { Terms } from '../consent/terms.tsx';
import { useFilters } from '../parts/address.ts';
import { useDraft } from '../parts/draft.ts';
import { ConnectionLink, nameOf } from '../parts/links.tsx';
import { type Fields, Form } from '../ui/form.tsx';
import { Panel } from '../ui/layout.tsx';
import { Notice, Refused } from '../ui/states.tsx';
import { Written } from '../ui/text.tsx';
import { InvitationToSend } from './handover.tsx';
import { useKeepsOwnKey } from './own-agent.ts';
import { spanOf } from '../ui/words.ts';

export type Offer = Input<'draftConnection'> & Pick<Input<'proposeConnection'>, 'overlapSeconds'>;

interface SigningProps {
  offer: Offer;
  draft: Output<'draftConnection'>;
  back: () => void;
  onSigned: () => void;
}

function Signing({
  offer,
  draft: { terms, digest, warnings, hasRuntime, ...plain },
  back,
  onSigned,
}: SigningProps): ReactNode {
  const [{ request }] = useFilters();
  const propose = useChange('proposeConnection', onSigned);
  const keepsOwnKey = useKeepsOwnKey(terms.subject);
  const { overlapSeconds } = offer;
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
          'Old bearer':
            terms.replaces &&
            `Stops ${overlapSeconds ? `${spanOf(overlapSeconds)} after` : 'when'} this is accepted`,
        }}
      />
      {warnings?.map((warning) => (
        <Notice key={warning} tone="wait">
          <Written text={warning} />
        </Notice>
      ))}
      {!hasRuntime && (
        <Notice
          tone="bad"
          title={`${nameOf(terms.subject)} has no runtime, so every call would fail`}
        >
          Give it one first, or check that the two agents are the right way round.
        </Notice>
      )}
      {keepsOwnKey && (
        <Notice tone="wait">
          The owner keeps its own key, so it signs terms on the command line.
        </Notice>
      )}
      <Refused error={propose.error} />
      <Group gap="xs">
        {hasRuntime && !keepsOwnKey && (
          <Button
            loading={propose.isPending}
            onClick={() => propose.mutate({ ...offer, request, reviewed: digest, send: true })}
          >
            Sign and invite
          </Button>
        )}
        <Button variant="default" onClick={back} disabled={propose.isPending}>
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
  const [overlap, setOverlap] = useState<number>();
  const [isChanged, setChanged] = useState(false);
  useDraft(isChanged);

  function review(fields: Fields): void {
    const { overlapSeconds, ...offer } = offerOf(fields);
    setOverlap(overlapSeconds);
    draft.mutate(offer);
  }

  return (
    <>
      {draft.isSuccess && (
        <Signing
          offer={{ ...draft.variables, overlapSeconds: overlap }}
          draft={draft.data}
          back={draft.reset}
          onSigned={() => setChanged(false)}
        />
      )}
      <div hidden={draft.isSuccess} onChange={() => setChanged(true)}>
        <Form onSubmit={review}>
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

import type { ListedScope } from '@handfast/contracts';
import { Button, Group, Textarea, TextInput } from '@mantine/core';
import { type ReactNode, useEffect, useState } from 'react';
import type { Input, Output } from '../api/client.ts';
import { useChange, useRead } from '../api/hooks.ts';
import { Terms } from '../consent/terms.tsx';
import { useFilters } from '../parts/address.ts';
import { ExpiryField, expiryOf } from '../parts/expiry.tsx';
import { AgentInput } from '../parts/filters.tsx';
import { ConnectionLink, referenceOf } from '../parts/links.tsx';
import { Detail, Page } from '../parts/page.tsx';
import { type Fields, Form } from '../ui/form.tsx';
import { Disclosure, Panel } from '../ui/layout.tsx';
import { Notice, Refused } from '../ui/states.tsx';
import { listOf } from '../ui/words.ts';
import { InvitationToSend } from './handover.tsx';
import { LimitFields, obligationsOf } from './limits.tsx';
import { ScopePicker, selectionsOf } from './scope-picker.tsx';

type Offer = Input<'draftConnection'>;

function offerOf(scopes: ListedScope[], fields: Fields): Offer {
  const { agent = '', peer = '', purpose, policy } = fields;
  return {
    agent,
    peer,
    purpose,
    policy,
    scopes: selectionsOf(scopes, fields),
    obligations: obligationsOf(fields),
    expiresAt: expiryOf(fields),
  };
}

function OfferFields({ scopes }: { scopes: ListedScope[] }): ReactNode {
  const [given] = useFilters();
  const [hasOwnRules, setHasOwnRules] = useState(false);
  return (
    <>
      <Panel title="Who">
        <div className="pair-of-fields">
          <AgentInput
            name="peer"
            label="Caller"
            required
            defaultValue={referenceOf(given.peer)}
            description="An agent here, or a partner's DID."
          />
          <AgentInput
            name="agent"
            label="May call"
            required
            defaultValue={referenceOf(given.agent)}
            description="One of your agents."
          />
        </div>
        <div className="pair-of-fields">
          <TextInput
            name="purpose"
            label="Purpose"
            maxLength={500}
            spellCheck
            placeholder="What the calls are for"
          />
          <ExpiryField />
        </div>
      </Panel>
      <Panel title="What the caller may do">
        <ScopePicker
          scopes={scopes}
          initial={listOf(given.scopes ?? 'a2a.converse')}
          isRequired={!hasOwnRules}
        />
        <Disclosure label="Add rules of your own">
          <Textarea
            name="policy"
            label="Cedar"
            rows={6}
            spellCheck={false}
            classNames={{ input: 'code' }}
            onChange={({ target }) => setHasOwnRules(target.value.trim() !== '')}
          />
        </Disclosure>
      </Panel>
      <Panel title="Limits">
        <LimitFields />
      </Panel>
    </>
  );
}

interface SigningProps {
  offer: Offer;
  draft: Output<'draftConnection'>;
  back: () => void;
}

function Signing({ offer, draft: { terms, ...plain }, back }: SigningProps): ReactNode {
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
        {request && (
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
        facts={{ Caller: <code>{terms.audience}</code>, 'May call': <code>{terms.subject}</code> }}
      />
      <Refused error={propose.error} />
      <Group gap="xs">
        <Button
          loading={propose.isPending}
          onClick={() => propose.mutate({ ...offer, request, send: true })}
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

export function ProposePage(): ReactNode {
  const catalog = useRead('listScopes', { limit: 1_000 });
  const draft = useChange('draftConnection');
  return (
    <Detail query={catalog} title="Propose a connection" parent={['Connections', '/connections']}>
      {({ items: scopes }, parent) => (
        <Page
          title="Propose a connection"
          parent={parent}
          lead="You sign the terms, and then the caller's owner does."
          narrow
        >
          {draft.isSuccess && (
            <Signing offer={draft.variables} draft={draft.data} back={draft.reset} />
          )}
          <div hidden={draft.isSuccess}>
            <Form onSubmit={(fields) => draft.mutate(offerOf(scopes, fields))}>
              <OfferFields scopes={scopes} />
              <Refused error={draft.error} />
              <Group>
                <Button type="submit" loading={draft.isPending}>
                  Review the terms
                </Button>
              </Group>
            </Form>
          </div>
        </Page>
      )}
    </Detail>
  );
}

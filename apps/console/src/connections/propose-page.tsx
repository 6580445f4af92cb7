import type { ListedScope } from '@handfast/contracts';
import { Textarea, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { useRead } from '../api/hooks.ts';
import { useFilters } from '../parts/address.ts';
import { ExpiryField, expiryOf } from '../parts/expiry.tsx';
import { AgentInput } from '../parts/filters.tsx';
import { referenceOf } from '../parts/links.tsx';
import { Detail, Page } from '../parts/page.tsx';
import type { Fields } from '../ui/form.tsx';
import { Disclosure, Panel } from '../ui/layout.tsx';
import { listOf } from '../ui/words.ts';
import { LimitFields, obligationsOf } from './limits.tsx';
import { type Offer, Offering } from './offering.tsx';
import { ScopePicker } from './scope-picker.tsx';
import { selectionsOf } from './selections.ts';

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
            description="An agent here, or a partner's: name@host, or its DID."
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
          initial={listOf(given.scopes ?? (given.request ? '' : 'a2a.converse'))}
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

export function ProposePage(): ReactNode {
  const catalog = useRead('listScopes', { limit: 1_000 });
  return (
    <Detail query={catalog} title="Propose a connection" parent={['Connections', '/connections']}>
      {({ items: scopes }, parent) => (
        <Page
          title="Propose a connection"
          parent={parent}
          lead="You sign the terms, and then the caller's owner does."
          narrow
        >
          <Offering offerOf={(fields) => offerOf(scopes, fields)}>
            <OfferFields scopes={scopes} />
          </Offering>
        </Page>
      )}
    </Detail>
  );
}

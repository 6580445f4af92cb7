import type { Observation } from '@handfast/contracts';
import { NativeSelect, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { Action, PRIMARY } from '../parts/action.tsx';
import { pathWith, useFilters } from '../parts/address.ts';
import { ChoiceFilter, NoRows, TextFilter } from '../parts/filters.tsx';
import { Aside, List, RowLink } from '../parts/list.tsx';
import { Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Status } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';
import { sentenceOf } from '../ui/words.ts';
import { STATUSES } from './lifecycle.tsx';

const DISCLOSURES: Observation['publication']['disclosure_class'][] = [
  'public',
  'authenticated-extended',
  'tenant-specific',
  'private',
];

const entryPathOf = (agent: string): string => pathWith('/registry/entry', { agent });

function Publish(): ReactNode {
  const [, navigate] = useLocation();
  return (
    <Action
      operation="publishCard"
      label="Publish a card"
      title="Publish a card"
      confirm="Publish"
      button={PRIMARY}
      input={({ url = '', disclosure, tenant }) => ({
        url,
        tenant,
        disclosure: DISCLOSURES.find((one) => one === disclosure),
      })}
      done="The card is published."
      onDone={({ agent_id: id }) => navigate(entryPathOf(id))}
    >
      <p>This lists an agent that runs elsewhere. It grants the agent nothing.</p>
      <TextInput
        name="url"
        label="Card URL"
        required
        data-autofocus
        placeholder="https://…/.well-known/agent-card.json"
      />
      <div className="pair-of-fields">
        <NativeSelect
          name="disclosure"
          label="Disclosure"
          data={DISCLOSURES.map((value) => ({ value, label: sentenceOf(value) }))}
        />
        <TextInput name="tenant" label="Tenant" description="Only if it is tenant specific." />
      </div>
    </Action>
  );
}

export function RegistryPage(): ReactNode {
  const [{ text, skill, status, disclosure }] = useFilters();
  return (
    <Page
      title="Registry"
      lead="Which agents exist, and which have authority now."
      actions={<Publish />}
    >
      <Panel flush>
        <div className="filters">
          <TextFilter name="text" label="Search names, descriptions and skills" wide />
          <TextFilter name="skill" label="Skill id" />
          <ChoiceFilter name="status" label="Status" options={STATUSES} />
          <ChoiceFilter name="disclosure" label="Disclosure" options={DISCLOSURES} />
        </div>
        <List
          operation="searchPublications"
          input={{
            text,
            skill,
            status: STATUSES.find((one) => one === status),
            disclosureClass: DISCLOSURES.find((one) => one === disclosure),
          }}
          keyOf={({ publication }) => publication.publication_id}
          empty={
            <NoRows title="No cards are listed">
              An agent that you add is listed here, and so is any card that you publish.
            </NoRows>
          }
          columns={[
            {
              head: 'Card',
              cell: ({ name, description, publication }) => (
                <>
                  <RowLink to={entryPathOf(publication.agent_id)}>
                    <Written text={name} />
                  </RowLink>
                  <Aside>
                    <Written text={description} />
                  </Aside>
                </>
              ),
            },
            {
              head: 'Registry id',
              kind: 'extra',
              cell: ({ publication }) => <code className="dim">{publication.agent_id}</code>,
            },
            {
              head: 'Disclosure',
              kind: 'extra end',
              cell: ({ publication }) => sentenceOf(publication.disclosure_class),
            },
            {
              head: 'Signature',
              kind: 'extra end',
              cell: ({ signature }) => <Status value={signature.outcome} />,
            },
            {
              head: 'Status',
              kind: 'end',
              cell: ({ publication }) => <Status value={publication.lifecycle_status} />,
            },
          ]}
        />
      </Panel>
    </Page>
  );
}

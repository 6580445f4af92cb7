import type { ReactNode } from 'react';
import { useFilters } from '../parts/address.ts';
import { ChoiceFilter, NoRows, TextFilter } from '../parts/filters.tsx';
import { Aside, List, RowLink } from '../parts/list.tsx';
import { Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Status } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';
import { sentenceOf } from '../ui/words.ts';
import { STATUSES } from './lifecycle.tsx';
import { DISCLOSURES, Publish } from './publish.tsx';
import { entryPathOf } from './standing.tsx';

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
          addressed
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
              head: 'Agent',
              cell: ({ agentName, name, description, publication }) => (
                <>
                  <RowLink to={entryPathOf(publication.agent_id)}>
                    <Written text={agentName} />
                  </RowLink>
                  <Aside>
                    <Written
                      text={[name !== agentName && name, description].filter(Boolean).join(': ')}
                    />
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

import type { ReactNode } from 'react';
import { useFilters } from '../parts/address.ts';
import { NoRows, TextFilter } from '../parts/filters.tsx';
import { Aside, List, RowLink } from '../parts/list.tsx';
import { Go, Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { GroupCell } from './group.tsx';
import { pathOf } from './words.ts';

export function AgreementsPage(): ReactNode {
  const [{ search }] = useFilters();
  return (
    <Page
      title="Agreements"
      lead="Each lets one team's agents call another's, with no pairing."
      actions={
        <Go needs="setAgreement" to="/agreements/new">
          New agreement
        </Go>
      }
    >
      <Panel flush>
        <div className="filters">
          <TextFilter name="search" label="Search by name or team" wide />
        </div>
        <List
          operation="listAgreements"
          input={{ search }}
          addressed
          keyOf={({ name }) => name}
          empty={
            <NoRows title="No agreements yet">
              Write one, or observe an agent and have them suggested from its calls.
            </NoRows>
          }
          columns={[
            {
              head: 'Agreement',
              cell: ({ name, purpose }) => (
                <>
                  <RowLink to={pathOf(name)}>{name}</RowLink>
                  <Aside>{purpose && <Written text={purpose} />}</Aside>
                </>
              ),
            },
            { head: 'Callers', cell: ({ peers }) => <GroupCell group={peers} /> },
            { head: 'May call', cell: ({ agents }) => <GroupCell group={agents} /> },
            { head: 'Changed', kind: 'extra end', cell: ({ setAt }) => <Time at={setAt} /> },
          ]}
        />
      </Panel>
    </Page>
  );
}

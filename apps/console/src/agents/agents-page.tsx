import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { pathWith, useFilters } from '../parts/address.ts';
import { ChoiceFilter, NoRows, TextFilter } from '../parts/filters.tsx';
import { Aside, Folded, List, RowLink } from '../parts/list.tsx';
import { Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Status } from '../ui/status.tsx';
import { AddAgent } from './add-agent.tsx';
import { Health, healthLabelOf, HEALTHS, whyFailing } from './health.tsx';
import { LabelLinks } from './labels.tsx';
import { OwnerFilter } from './owner-input.tsx';
import { runtimeKindOf } from './runtime.tsx';
import { TeamPanel } from './team.tsx';

export function AgentsPage(): ReactNode {
  const [{ text, owner, label, health }] = useFilters();
  return (
    <Page
      title="Agents"
      lead="The agents that have an identity on this gateway."
      actions={<AddAgent owner={owner} />}
    >
      {owner && <TeamPanel key={owner} owner={owner} />}
      <Panel flush>
        <div className="filters">
          <TextFilter name="text" label="Search names" wide />
          <OwnerFilter />
          <TextFilter name="label" label="Label, such as tier=front" />
          <ChoiceFilter name="health" label="Health" options={HEALTHS} labelOf={healthLabelOf} />
        </div>
        <List
          operation="listAgents"
          addressed
          input={{ text, owner, label, health: HEALTHS.find((one) => one === health) ?? 'any' }}
          keyOf={({ name }) => name}
          empty={
            <NoRows title="No agents yet">
              Add one by its URL. It needs no change to its code.
            </NoRows>
          }
          columns={[
            {
              head: 'Agent',
              cell: (agent) => (
                <>
                  <RowLink to={`/agents/${agent.name}`}>{agent.name}</RowLink>
                  {agent.disclosure === 'private' && (
                    <>
                      &ensp;
                      <Status value="private" />
                    </>
                  )}
                  <Aside>{agent.upstream ?? runtimeKindOf(agent)}</Aside>
                  <Folded>Owned by {agent.owner.name}</Folded>
                </>
              ),
            },
            {
              head: 'Owner',
              kind: 'extra',
              cell: ({ owner: { name } }) => (
                <Link href={pathWith('/agents', { owner: name })}>{name}</Link>
              ),
            },
            {
              head: 'Labels',
              kind: 'extra',
              cell: ({ labels }) => <LabelLinks labels={labels} most={3} />,
            },
            {
              head: 'Health',
              cell: (agent) =>
                agent.health && (
                  <>
                    <Health status={agent.health.status} />
                    {agent.health.status === 'failing' && (
                      <Aside>{whyFailing(agent.health.failure ?? '')}</Aside>
                    )}
                  </>
                ),
            },
            { head: 'Status', kind: 'end', cell: ({ status }) => <Status value={status} /> },
          ]}
        />
      </Panel>
    </Page>
  );
}

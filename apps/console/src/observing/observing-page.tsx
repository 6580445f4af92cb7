import { Button, Group, NativeSelect } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { useRead } from '../api/hooks.ts';
import { RecordList } from '../audit/record-list.tsx';
import { PRIMARY, SMALL } from '../parts/action.tsx';
import { LinkIf, Party } from '../parts/links.tsx';
import { Aside, List } from '../parts/list.tsx';
import { Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Time } from '../ui/time.tsx';
import { DAY_MS, numberOf } from '../ui/words.ts';
import { Enforce, Observe } from './actions.tsx';
import { LeftOut, SuggestedAgreements } from './suggestions.tsx';

function ObservedAgents(): ReactNode {
  return (
    <Panel title="Observed agents" flush>
      <List
        operation="listObserved"
        input={{}}
        size={10}
        live
        keyOf={({ agent }) => agent}
        empty={<Empty title="No agent is observed">Every call needs a credential and terms.</Empty>}
        columns={[
          { head: 'Agent', cell: ({ agent }) => <Party did={agent} linked /> },
          {
            head: 'Takes calls with no credential from',
            kind: 'extra',
            cell: ({ from, perMinute }) => (
              <>
                {from.join(', ')}
                <Aside>{numberOf(perMinute)} a minute from each address</Aside>
              </>
            ),
          },
          { head: 'Ends', cell: ({ until }) => <Time at={until} /> },
          {
            head: 'Actions',
            unheaded: true,
            kind: 'end',
            cell: (observed) => (
              <Group gap="xs" className="row-actions">
                <Observe agent={observed.agent} current={observed} button={SMALL} />
                <Enforce agent={observed.agent} button={SMALL} />
              </Group>
            ),
          },
        ]}
      />
    </Panel>
  );
}

export function ObservingPage(): ReactNode {
  const [openedAt] = useState(Date.now);
  const [days, setDays] = useState(7);
  const from = new Date(openedAt - days * DAY_MS).toISOString();
  const suggestion = useRead('suggestAgreements', { from });
  return (
    <Page
      title="Observing"
      lead="Let an agent's callers through for a time, give them terms, and then enforce."
      actions={<Observe button={PRIMARY} />}
    >
      <ObservedAgents />
      <Panel
        title="Suggested agreements"
        flush
        actions={
          <Group gap="xs">
            <Button
              size="xs"
              variant="default"
              loading={suggestion.isFetching}
              onClick={() => void suggestion.refetch()}
            >
              Look again
            </Button>
            <NativeSelect
              size="xs"
              aria-label="From the calls of"
              value={days}
              onChange={({ target }) => setDays(Number(target.value))}
              data={[1, 7, 30, 90].map((count) => ({
                value: `${count}`,
                label: count === 1 ? 'Last day' : `Last ${count} days`,
              }))}
            />
          </Group>
        }
      >
        <Loaded query={suggestion}>{(seen) => <SuggestedAgreements {...seen} />}</Loaded>
      </Panel>
      {suggestion.data && <LeftOut {...suggestion.data} />}
      <Panel
        title="What would have been denied"
        flush
        actions={
          <LinkIf to="/audit?event=observed_calls" needs="listRecords">
            Search in Audit
          </LinkIf>
        }
      >
        <RecordList
          input={{ observed: true }}
          size={10}
          live
          empty={<Empty title="No call has been let through by observing" />}
        />
      </Panel>
    </Page>
  );
}

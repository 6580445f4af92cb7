import { TextInput } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';
import type { Input } from '../api/client.ts';
import { useFilters } from '../parts/address.ts';
import { AgentFilter, ChoiceFilter, FixedFilter, LiveSwitch, NoRows } from '../parts/filters.tsx';
import { Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Export, instantOf } from './export.tsx';
import { DENIAL_REASONS } from './reasons.ts';
import { RecordList } from './record-list.tsx';

const EVENTS = new Map<string, Input<'listRecords'>>([
  ['denied_calls', { decision: 'deny' }],
  ['allowed_calls', { decision: 'allow' }],
  ['task_outcomes', { kind: 'outcome' }],
  ['task_reads', { kind: 'read' }],
  ['admin_actions', { kind: 'admin' }],
  ['registry_changes', { kind: 'registry' }],
  ['erasures', { kind: 'erasure' }],
]);

export function AuditPage(): ReactNode {
  const [{ agent, event = '', reason, connection, task, until }, change] = useFilters();
  const [live, { toggle }] = useDisclosure(true);
  return (
    <Page
      title="Audit"
      lead="Every decision, outcome and change, sealed in the ledger."
      actions={<Export connection={connection} until={until} />}
    >
      <Panel flush>
        <div className="filters">
          <AgentFilter />
          <ChoiceFilter name="event" label="Event" options={[...EVENTS.keys()]} />
          <ChoiceFilter name="reason" label="Reason" options={DENIAL_REASONS} />
          <TextInput
            size="xs"
            type="datetime-local"
            aria-label="Before"
            leftSection={<span className="dim">Before</span>}
            leftSectionWidth={54}
            miw={230}
            value={until ?? ''}
            onChange={({ target }) => change({ until: target.value })}
          />
          <FixedFilter name="connection" />
          <FixedFilter name="task" />
          <LiveSwitch live={live} toggle={toggle} />
        </div>
        <RecordList
          input={{ agent, reason, connection, task, until: instantOf(until), ...EVENTS.get(event) }}
          live={live}
          empty={
            <NoRows title="Nothing is recorded yet">
              Calls and changes appear here as they happen.
            </NoRows>
          }
        />
      </Panel>
    </Page>
  );
}

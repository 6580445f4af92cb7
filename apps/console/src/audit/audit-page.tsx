import { Checkbox } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';
import type { Input } from '../api/client.ts';
import { useRead } from '../api/hooks.ts';
import { EraseUser } from '../incidents/erase.tsx';
import { useFilters } from '../parts/address.ts';
import { AgentFilter, ChoiceFilter, FixedFilter, LiveSwitch, NoRows } from '../parts/filters.tsx';
import { Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty } from '../ui/states.tsx';
import { Beginning } from './beginning.tsx';
import { Export } from './export.tsx';
import { TimeFilter, WholeFilter } from './filters.tsx';
import { DENIAL_REASONS, UNAPPROVED_REASONS } from './reasons.ts';
import { RecordList } from './record-list.tsx';
import { instantOf } from './times.ts';

type Query = Input<'listRecords'>;

const EVENTS = new Map<string, Query>([
  ['denied_calls', { decision: 'deny' }],
  ['allowed_calls', { decision: 'allow' }],
  ['observed_calls', { observed: true }],
  ['task_outcomes', { kind: 'outcome' }],
  ['task_reads', { kind: 'read' }],
  ['admin_actions', { kind: 'admin' }],
  ['registry_changes', { kind: 'registry' }],
  ['erasures', { kind: 'erasure' }],
]);

function queryOf(filters: Partial<Record<string, string>>): Query {
  const { agent, event = '', reason, connection, task, by, bearers, source, user } = filters;
  // A denial's task ends with the same reason, and would be listed beside it.
  const denials: Query = DENIAL_REASONS.includes(reason ?? '') ? { decision: 'deny' } : {};
  return {
    agent,
    reason,
    connection,
    task,
    by,
    source,
    user,
    withBearers: by && bearers ? true : undefined,
    from: instantOf(filters.from),
    until: instantOf(filters.until),
    ...(EVENTS.get(event) ?? denials),
  };
}

export function AuditPage(): ReactNode {
  const [filters, change] = useFilters();
  const { connection, from, until, by, bearers, source, user } = filters;
  const [live, { toggle }] = useDisclosure(true);
  const archive = useRead('listArchives', { limit: 1 }).data?.items[0];
  // No index finds these, so the search is not made again every few seconds.
  const isByClient = Boolean(source ?? user);
  return (
    <Page
      title="Audit"
      lead={
        <>
          Every decision, outcome and change, sealed in the ledger.{' '}
          {archive && <Beginning {...archive} />}
        </>
      }
      actions={
        <>
          {user && <EraseUser user={user} />}
          <Export connection={connection} from={from} until={until} />
        </>
      }
    >
      <Panel flush>
        <div className="filters">
          <AgentFilter />
          <ChoiceFilter name="event" label="Event" options={[...EVENTS.keys()]} />
          <ChoiceFilter
            name="reason"
            label="Reason"
            options={[...UNAPPROVED_REASONS, ...DENIAL_REASONS]}
          />
          <TimeFilter name="from" label="From" />
          <TimeFilter name="until" label="Before" />
        </div>
        <div className="filters">
          <WholeFilter name="by" label="Actor" hint="Actor: a key's id, or a person" />
          <WholeFilter name="source" label="Source" hint="Source: an address or range" />
          <WholeFilter name="user" label="End user" hint="End user" />
          {by && (
            <Checkbox
              size="xs"
              label="And calls with the bearers it was shown"
              checked={Boolean(bearers)}
              onChange={({ target }) => change({ bearers: target.checked ? 'too' : undefined })}
            />
          )}
          <FixedFilter name="connection" />
          <FixedFilter name="task" />
          {!isByClient && <LiveSwitch live={live} toggle={toggle} />}
        </div>
        <RecordList
          input={queryOf(filters)}
          live={live && !isByClient}
          addressed
          empty={
            isByClient ? (
              <Empty title="Nothing was found">
                Erased calls are not found. A long record is searched in stretches: if there is a
                next page, it goes further back.
              </Empty>
            ) : (
              <NoRows title="Nothing is recorded yet">
                Calls and changes appear here as they happen.
              </NoRows>
            )
          }
        />
      </Panel>
    </Page>
  );
}

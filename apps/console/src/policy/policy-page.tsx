import { Actor } from '../parts/actor.tsx';
import { NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import { useMay } from '../api/may.ts';
import { useFilters } from '../parts/address.ts';
import { List, RowLink } from '../parts/list.tsx';
import { Go, Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty } from '../ui/states.tsx';
import { Time } from '../ui/time.tsx';
import { Guarded, Standing } from './versions.tsx';

export function PolicyPage(): ReactNode {
  const maySave = useMay('setGuardrail');
  const [{ status }, change] = useFilters();
  const removed = status === 'removed';
  return (
    <Page
      title="Policy"
      lead="A guardrail forbids calls, whatever the owners have agreed."
      actions={
        <Go needs="tryDraft" to="/policy/new">
          {maySave ? 'New guardrail' : 'Try a draft'}
        </Go>
      }
    >
      <Panel flush>
        <div className="filters">
          <NativeSelect
            size="xs"
            aria-label="Status"
            value={removed ? 'Removed' : 'Current'}
            data={['Current', 'Removed']}
            onChange={({ target }) =>
              change({ status: target.value === 'Removed' ? 'removed' : undefined })
            }
          />
        </div>
        <List
          operation="listGuardrails"
          input={{ removed }}
          addressed
          keyOf={({ name }) => name}
          empty={
            removed ? (
              <Empty title="No guardrail has been removed" />
            ) : (
              <Empty title="No guardrails are in force">
                Write one, and see which past calls it would have stopped before you save it.
              </Empty>
            )
          }
          columns={[
            {
              head: 'Guardrail',
              cell: ({ name }) => <RowLink to={`/policy/guardrails/${name}`}>{name}</RowLink>,
            },
            { head: 'Guards', cell: (one) => <Guarded {...one} /> },
            { head: 'Status', cell: (one) => <Standing {...one} /> },
            { head: 'Version', kind: 'extra', cell: ({ version }) => version },
            {
              head: 'Saved by',
              kind: 'extra',
              cell: ({ setBy }) => setBy && <Actor id={setBy} />,
            },
            { head: 'Saved', kind: 'end', cell: ({ setAt }) => <Time at={setAt} /> },
          ]}
        />
      </Panel>
    </Page>
  );
}

import type { ReactNode } from 'react';
import { useMay } from '../api/may.ts';
import { Party } from '../parts/links.tsx';
import { List, RowLink } from '../parts/list.tsx';
import { Go, Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';

export function PolicyPage(): ReactNode {
  const maySave = useMay('setGuardrail');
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
        <List
          operation="listGuardrails"
          input={{}}
          keyOf={({ name }) => name}
          empty={
            <Empty title="No guardrails are in force">
              Write one, and see which past calls it would have stopped before you save it.
            </Empty>
          }
          columns={[
            {
              head: 'Guardrail',
              cell: ({ name, observe }) => (
                <>
                  <RowLink to={`/policy/guardrails/${name}`}>{name}</RowLink>
                  {observe && (
                    <>
                      &ensp;
                      <Status value="observed" />
                    </>
                  )}
                </>
              ),
            },
            { head: 'Guards', cell: ({ agent }) => (agent ? <Party did={agent} /> : 'All agents') },
            { head: 'Version', kind: 'extra', cell: ({ version }) => version },
            {
              head: 'Changed by',
              kind: 'extra',
              cell: ({ setBy }) => setBy && <Written text={setBy} />,
            },
            { head: 'Changed', kind: 'end', cell: ({ setAt }) => <Time at={setAt} /> },
          ]}
        />
      </Panel>
    </Page>
  );
}

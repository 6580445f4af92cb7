import './overview.css';
import { Group, SegmentedControl } from '@mantine/core';
import type { ReactNode } from 'react';
import { AddAgent } from '../agents/add-agent.tsx';
import { useRead } from '../api/hooks.ts';
import { useMay } from '../api/may.ts';
import { FrozenNotice } from '../incidents/freeze.tsx';
import { useFilters } from '../parts/address.ts';
import { Go, Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { useNow } from '../ui/time.tsx';
import { MINUTE_MS } from '../ui/words.ts';
import { Charts, Denials, Figures } from './activity.tsx';
import { Expiring, Waiting } from './attention.tsx';
import { CallGraph } from './call-graph.tsx';
import { Failures } from './failures.tsx';

const DAY = { value: 'day', label: '24 hours', stepMinutes: 60, steps: 24 };
const PERIODS = [
  { value: 'hour', label: '1 hour', stepMinutes: 2, steps: 30 },
  DAY,
  { value: 'week', label: '7 days', stepMinutes: 360, steps: 28 },
];

function FirstSteps(): ReactNode {
  return (
    <Panel title="Start with an agent">
      <ol className="points">
        <li>Add an A2A agent by its URL. It gets an identity and a signed card.</li>
        <li>Propose the terms on which another agent may call it.</li>
        <li>Send a test message, and see it recorded here.</li>
      </ol>
      <Group>
        <AddAgent />
      </Group>
    </Panel>
  );
}

export function OverviewPage(): ReactNode {
  const [filters, change] = useFilters();
  const { value, stepMinutes, steps } = PERIODS.find((one) => one.value === filters.period) ?? DAY;
  const stepMs = stepMinutes * MINUTE_MS;
  const end = Math.ceil(useNow() / stepMs) * stepMs;
  const [from, until] = [end - steps * stepMs, end].map((time) => new Date(time).toISOString());
  const summary = useRead('summarise', { from, until, stepMinutes }, { live: true, keep: true });
  const agents = useRead('listAgents', { limit: 1 });
  const activity = (
    <Loaded query={summary}>
      {(data) => (
        <>
          <Figures summary={data} />
          <Failures summary={data} />
          <Charts summary={data} />
        </>
      )}
    </Loaded>
  );
  const mayAdd = useMay('addAgent');

  return (
    <Page
      title="Overview"
      actions={
        <>
          <Go to="/audit/incidents" needs="freeze" variant="default" size="xs" c="var(--bad)">
            Stop something
          </Go>
          <SegmentedControl
            size="xs"
            aria-label="Period"
            data={PERIODS}
            value={value}
            onChange={(period) => change({ period })}
          />
        </>
      }
    >
      <FrozenNotice />
      {mayAdd && agents.data?.items.length === 0 && <FirstSteps />}
      {summary.data ? activity : <Panel flush>{activity}</Panel>}
      <div className="columns">
        <div className="stack">
          <Waiting />
          <Expiring />
        </div>
        <div className="stack">
          <CallGraph />
          {summary.data && <Denials summary={summary.data} />}
        </div>
      </div>
    </Page>
  );
}

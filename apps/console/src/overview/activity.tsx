import type { Activity, Sealing } from '@handfast/contracts';
import type { ReactNode } from 'react';
import type { Output } from '../api/client.ts';
import { reasonOf } from '../audit/reasons.ts';
import { pathWith } from '../parts/address.ts';
import { Aside, RowLink } from '../parts/list.tsx';
import { Table } from '../parts/table.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty, Notice } from '../ui/states.tsx';
import { Time } from '../ui/time.tsx';
import { countOf, durationOf, numberOf, sentenceOf } from '../ui/words.ts';
import { TimeChart } from './time-chart.tsx';

type Summary = Output<'summarise'>;

const PERCENT = new Intl.NumberFormat('en', { style: 'percent', maximumSignificantDigits: 2 });

function Figure({
  label,
  note,
  children,
}: {
  label: string;
  note: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div>
      <dt>{label}</dt>
      <dd>
        <b>{children}</b>
        <small>{note}</small>
      </dd>
    </div>
  );
}

const coverOf = ({ size, unsealed }: Sealing): string =>
  countOf(size, 'record') + (unsealed > 0 ? `, ${numberOf(unsealed)} to come` : '');

/** A held call that was never approved reached no agent, so here it counts as denied. One that waits is neither. */
function verdictsOf({
  calls,
  denials,
  held,
  unapproved,
}: Activity): Pick<Activity, 'allowed' | 'denied' | 'denials'> {
  const all = { ...denials, ...unapproved };
  const denied = Object.values(all).reduce((sum, count) => sum + count, 0);
  return { allowed: Math.max(0, calls - denied - held), denied, denials: all };
}

export function Figures({ summary }: { summary: Summary }): ReactNode {
  const { total, partial, sealing } = summary;
  const { calls, held, outcomes, latencyMs } = total;
  const { allowed, denied } = verdictsOf(total);
  const { TASK_STATE_FAILED: failed = 0, TASK_STATE_COMPLETED: completed = 0 } = outcomes;
  return (
    <>
      {partial && (
        <Notice tone="wait" title="These figures are too low">
          Only the latest records of the period could be counted. Choose a shorter one.
        </Notice>
      )}
      <dl className="panel figures">
        <Figure
          label="Calls"
          note={`${numberOf(allowed)} allowed${held > 0 ? `, ${numberOf(held)} held` : ''}`}
        >
          {numberOf(calls)}
        </Figure>
        <Figure
          label="Denied"
          note={calls > 0 ? `${PERCENT.format(denied / calls)} of calls` : 'No calls'}
        >
          {numberOf(denied)}
        </Figure>
        <Figure label="Failed" note={`${numberOf(completed)} completed`}>
          <span className={failed > 0 ? 'failed' : undefined}>{numberOf(failed)}</span>
        </Figure>
        <Figure
          label="Median latency"
          note={latencyMs ? `95% within ${durationOf(latencyMs.p95)}` : 'No completed calls'}
        >
          {latencyMs ? durationOf(latencyMs.p50) : '–'}
        </Figure>
        <Figure label="Ledger sealed" note={coverOf(sealing)}>
          {sealing.sealedAt ? <Time at={sealing.sealedAt} /> : 'not yet'}
        </Figure>
      </dl>
    </>
  );
}

export function Charts({ summary: { steps } }: { summary: Summary }): ReactNode {
  const times = steps.map(({ time }) => time);
  const counts = steps.map((step) => {
    const { allowed, denied } = verdictsOf(step);
    // A task may end in a later step than its call, and so outnumber that step's.
    const failed = step.outcomes.TASK_STATE_FAILED ?? 0;
    return { allowed: Math.max(0, allowed - failed), failed, held: step.held, denied };
  });
  return (
    <div className="columns">
      <TimeChart
        title="Calls"
        kind="bars"
        times={times}
        format={numberOf}
        empty="No calls in this period"
        series={[
          {
            label: 'Allowed',
            colour: 'var(--series-a)',
            values: counts.map(({ allowed }) => allowed),
          },
          {
            label: 'Allowed, and failed',
            colour: 'var(--series-failed)',
            values: counts.map(({ failed }) => failed),
          },
          {
            label: 'Held',
            colour: 'var(--series-c)',
            values: counts.map(({ held }) => held),
          },
          {
            label: 'Denied',
            colour: 'var(--series-b)',
            values: counts.map(({ denied }) => denied),
          },
        ]}
      />
      <TimeChart
        title="Latency"
        kind="lines"
        times={times}
        format={durationOf}
        empty="No completed calls in this period"
        series={[
          {
            label: 'Median',
            colour: 'var(--series-a)',
            values: steps.map((step) => step.latencyMs?.p50 ?? null),
          },
          {
            label: '95th percentile',
            colour: 'var(--series-c)',
            values: steps.map((step) => step.latencyMs?.p95 ?? null),
          },
        ]}
      />
    </div>
  );
}

export function Denials({ summary }: { summary: Summary }): ReactNode {
  const rows = Object.entries(verdictsOf(summary.total).denials).sort(([, a], [, b]) => b - a);
  return (
    <Panel title="Why calls were denied" flush>
      {rows.length === 0 ? (
        <Empty title="No denials in this period" />
      ) : (
        <Table
          rows={rows}
          keyOf={([reason]) => reason}
          columns={[
            {
              head: 'Reason',
              cell: ([reason]) => (
                <>
                  <RowLink to={pathWith('/audit', { reason, from: summary.from })}>
                    {sentenceOf(reason)}
                  </RowLink>
                  <Aside>{reasonOf(reason)}</Aside>
                </>
              ),
            },
            { head: 'Calls', kind: 'end', cell: ([, count]) => numberOf(count) },
          ]}
        />
      )}
      {rows.length > 0 && (
        <p className="pager dim small">A steady flood of denials is counted up to a minute late.</p>
      )}
    </Panel>
  );
}

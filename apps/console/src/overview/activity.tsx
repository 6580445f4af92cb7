import type { Sealing } from '@handfast/contracts';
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

export function Activity({ summary }: { summary: Summary }): ReactNode {
  const { total, steps, sealing } = summary;
  const { calls, allowed, denied, latencyMs } = total;
  const times = steps.map(({ time }) => time);
  return (
    <>
      {sealing.refusal && (
        <Notice tone="bad" title="The ledger has stopped sealing">
          {sealing.refusal}
        </Notice>
      )}
      <dl className="panel figures">
        <Figure label="Calls" note={`${numberOf(allowed)} allowed`}>
          {numberOf(calls)}
        </Figure>
        <Figure
          label="Denied"
          note={calls > 0 ? `${PERCENT.format(denied / calls)} of calls` : 'No calls'}
        >
          {numberOf(denied)}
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
              values: steps.map((step) => step.allowed),
            },
            {
              label: 'Denied',
              colour: 'var(--series-b)',
              values: steps.map((step) => step.denied),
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
    </>
  );
}

export function Denials({ summary }: { summary: Summary }): ReactNode {
  const rows = Object.entries(summary.total.denials).sort(([, a], [, b]) => b - a);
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
                  <RowLink to={pathWith('/audit', { reason })}>{sentenceOf(reason)}</RowLink>
                  <Aside>{reasonOf(reason)}</Aside>
                </>
              ),
            },
            { head: 'Calls', kind: 'end', cell: ([, count]) => numberOf(count) },
          ]}
        />
      )}
    </Panel>
  );
}

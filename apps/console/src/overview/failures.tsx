import type { Failures as Counted } from '@handfast/contracts';
import { useThrottledValue } from '@mantine/hooks';
import { type ReactNode, useEffect } from 'react';
import { Link } from 'wouter';
import type { Output } from '../api/client.ts';
import { useRead } from '../api/hooks.ts';
import { pathWith } from '../parts/address.ts';
import { Party, referenceOf } from '../parts/links.tsx';
import { Aside } from '../parts/list.tsx';
import { Table } from '../parts/table.tsx';
import { Panel } from '../ui/layout.tsx';
import { Status } from '../ui/status.tsx';
import { numberOf, sentenceOf } from '../ui/words.ts';

const SHOWN = 5;
const RUNTIMES = 200;
const AGAIN_AFTER_MS = 20_000;

type Runtime = Output<'showRuntime'>;
type Row = Partial<Counted> & { agent: string; runtime?: Runtime };

function causesOf({ count = 0, reasons = {}, runtime }: Row): string {
  if (count === 0)
    return runtime?.failure
      ? sentenceOf(runtime.failure)
      : `${numberOf(runtime?.waiting ?? 0)} waiting for a worker`;
  const own = Object.values(reasons).reduce((left, some) => left - some, count);
  return Object.entries({ ...reasons, the_agent_reported_failure: own })
    .filter(([, some]) => some > 0)
    .sort(([, a], [, b]) => b - a)
    .map(([reason, some]) => sentenceOf(reason) + (some < count ? ` (${numberOf(some)})` : ''))
    .join(', ');
}

/** Finding them looks at every agent, so it is done again only when more calls have been made. */
function useTroubled(status: 'failing' | 'offline', calls: number): Runtime[] {
  const { data, refetch } = useRead('listRuntimes', { status, limit: RUNTIMES });
  const seen = useThrottledValue(calls, AGAIN_AFTER_MS);
  useEffect(() => void refetch({ cancelRefetch: false }), [seen, refetch]);
  return data?.items.filter(({ failure, waiting }) => failure ?? waiting > 0) ?? [];
}

/** The agents whose calls failed in the period, and those whose runtimes are failing now. */
export function Failures({ summary }: { summary: Output<'summarise'> }): ReactNode {
  const { failures, from, total } = summary;
  const failed = total.outcomes.TASK_STATE_FAILED ?? 0;
  const troubled = [...useTroubled('failing', total.calls), ...useTroubled('offline', total.calls)];
  const byAgent = new Map<string, Row>(failures.map((one) => [one.agent, one]));
  for (const runtime of troubled)
    byAgent.set(runtime.did, { ...byAgent.get(runtime.did), agent: runtime.did, runtime });
  const rows = [...byAgent.values()].sort((a, b) => Number(!a.runtime) - Number(!b.runtime));
  if (rows.length === 0) return null;

  const tasksOf = (agent?: string): string =>
    pathWith('/tasks', { callee: referenceOf(agent), state: 'failed', since: from });
  const counted = failures.reduce((sum, { count }) => sum + count, 0);
  return (
    <Panel
      title="Where calls fail"
      flush
      actions={failed > 0 && <Link href={tasksOf()}>All failed tasks</Link>}
    >
      <Table
        rows={rows.slice(0, SHOWN)}
        keyOf={({ agent }) => agent}
        columns={[
          {
            head: 'Agent',
            cell: ({ agent, runtime }) => (
              <>
                <b>
                  <Party did={agent} linked />
                </b>{' '}
                {runtime && <Status value={runtime.status} label={`Runtime ${runtime.status}`} />}
              </>
            ),
          },
          { head: 'Why', kind: 'extra', cell: (row) => <Aside>{causesOf(row)}</Aside> },
          {
            head: 'Latest',
            kind: 'extra end',
            cell: ({ latestTask }) =>
              latestTask && <Link href={`/tasks/${latestTask}`}>See why</Link>,
          },
          {
            head: 'Failed',
            kind: 'end',
            cell: ({ agent, count }) =>
              count ? <Link href={tasksOf(agent)}>{numberOf(count)}</Link> : '–',
          },
        ]}
      />
      {(rows.length > SHOWN || counted < failed) && (
        <p className="pager dim small">
          {rows.length > SHOWN && (
            <>
              These are {SHOWN} of {numberOf(rows.length)} agents.{' '}
              {troubled.length > 0 && (
                <Link href="/agents?health=failing">See all failing runtimes.</Link>
              )}{' '}
            </>
          )}
          {counted < failed && `Only the latest ${numberOf(counted)} failures are counted here.`}
        </p>
      )}
    </Panel>
  );
}

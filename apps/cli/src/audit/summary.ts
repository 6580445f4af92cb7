import type { Output } from '../admin/client.ts';
import { columns, fields } from '../output/table.ts';
import { formatTime } from '../output/text.ts';
import { countOf } from './options.ts';

export function describeSummary(summary: Output<'summarise'>): string[] {
  const { from, until, total, steps, groups, failures, partial, sealing } = summary;
  const listed = (counts: Record<string, number>): string =>
    Object.entries(counts)
      .sort(([, a], [, b]) => b - a)
      .map(([name, count]) => `${count} ${name.replace('TASK_STATE_', '').toLowerCase()}`)
      .join(', ');
  const byName = groups?.map(({ name, allowed, denied, denials }) =>
    [name ?? '(unknown)', allowed, denied, listed(denials)].map(String),
  );
  const byTime = steps
    .filter(({ calls }) => calls > 0)
    .map(({ time, allowed, denied, latencyMs }) =>
      [formatTime(time), allowed, denied, latencyMs?.p50 ?? '-', latencyMs?.p99 ?? '-'].map(String),
    );
  const rows = byName ?? byTime;
  const headers = byName
    ? ['NAME', 'ALLOWED', 'DENIED', 'DENIALS']
    : ['FROM', 'ALLOWED', 'DENIED', 'P50 MS', 'P99 MS'];
  return [
    ...fields({
      Range: `${formatTime(from)} to ${formatTime(until)}`,
      Calls: `${total.calls}, of which ${total.allowed} allowed`,
      Note: partial ? 'Only the latest records were counted. Narrow the range.' : undefined,
      Denials: listed(total.denials),
      'Still held': total.held > 0 ? `${total.held}` : undefined,
      'Not approved': listed(total.unapproved),
      Outcomes: listed(total.outcomes),
      Failures: failures.map(({ agent, count }) => `${count} at ${agent}`).join(', '),
      Sealed: sealing.sealedAt
        ? `${countOf(sealing.size, 'record')}, at ${formatTime(sealing.sealedAt)}`
        : 'nothing yet',
      Problem: sealing.refusal ?? undefined,
    }),
    ...(rows.length > 0 ? ['', ...columns([headers, ...rows])] : []),
  ];
}

import type { Activity } from '@handfast/contracts';
import type { Entry } from './entry.ts';

/** Latencies are counted in classes, each about a fifth wider than the last. */
const CLASSES_PER_DOUBLING = 4;

/** A decision's id is a version 7 UUID, which starts with its time in milliseconds. */
export const timeOf = (id: string): number => Number.parseInt(id.slice(0, 8) + id.slice(9, 13), 16);

/** What a record adds to its minute's counts. */
export function measuresOf({ kind, time, data }: Entry): [measure: string, count: number][] {
  const { decision, reason, count, state, decisionId, approvedAt } = data as Record<string, string>;
  if (data.underWay) return [];
  if (kind === 'decision') return [[decision === 'allow' ? 'allowed' : `denied ${reason}`, 1]];
  if (kind === 'count') return [[`denied ${reason}`, Number(count)]];
  if (kind !== 'outcome') return [];
  const ended: [string, number] = [`ended ${state}`, 1];
  if (state !== 'TASK_STATE_COMPLETED' || !decisionId) return [ended];
  const start = approvedAt ? Date.parse(approvedAt) : timeOf(decisionId);
  const latencyMs = Math.max(1, Date.parse(time) - start);
  return [ended, [`took ${Math.ceil(Math.log2(latencyMs) * CLASSES_PER_DOUBLING)}`, 1]];
}

export function activityOf(rows: { measure: string; count: number }[]): Activity {
  const countsOf = (wanted: string): Record<string, number> => {
    const counts: Record<string, number> = {};
    for (const { measure, count } of rows) {
      const [name, detail = ''] = measure.split(' ');
      if (name === wanted) counts[detail] = (counts[detail] ?? 0) + count;
    }
    return counts;
  };
  const sumOf = (counts: Record<string, number>): number =>
    Object.values(counts).reduce((sum, count) => sum + count, 0);

  const [denials, classes] = [countsOf('denied'), countsOf('took')];
  const [allowed, denied, timed] = [sumOf(countsOf('allowed')), sumOf(denials), sumOf(classes)];
  const percentile = (share: number): number => {
    let left = Math.ceil(timed * share);
    // Keys that are whole numbers come in rising order.
    const [found] = Object.entries(classes).find(([, count]) => (left -= count) <= 0) ?? [];
    return Math.round(2 ** (Number(found) / CLASSES_PER_DOUBLING));
  };
  return {
    calls: allowed + denied,
    allowed,
    denied,
    denials,
    held: sumOf(countsOf('held')),
    unapproved: countsOf('unapproved'),
    outcomes: countsOf('ended'),
    latencyMs:
      timed > 0 ? { p50: percentile(0.5), p95: percentile(0.95), p99: percentile(0.99) } : null,
  };
}

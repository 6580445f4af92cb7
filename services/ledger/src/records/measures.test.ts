import { v7 as uuid } from 'uuid';
import { expect, it } from 'vitest';
import { activityOf, measuresOf } from './measures.ts';

const DECIDED = Date.parse('2030-01-01T00:00:00Z');
const after = (ms: number) => new Date(DECIDED + ms).toISOString();

const activityIn = (kind: string, data: object, time = after(0)) =>
  activityOf(
    measuresOf({ kind, time, data } as any).map(([measure, count]) => ({ measure, count })),
  );

it.each(['decision', 'count'])('counts no call for a %s that stopped work under way', (kind) => {
  const denial = { decision: 'deny', reason: 'connection_suspended', count: 1 };
  expect(activityIn(kind, denial).denied).toBe(1);
  expect(activityIn(kind, { ...denial, underWay: true }).calls).toBe(0);
});

it("leaves an approver's wait out of the latency", () => {
  const ended = { state: 'TASK_STATE_COMPLETED', decisionId: uuid({ msecs: DECIDED }) };
  const latencyOf = (data: object) => activityIn('outcome', data, after(65_536)).latencyMs?.p50;
  expect(latencyOf(ended)).toBe(65_536);
  expect(latencyOf({ ...ended, approvedAt: after(65_536 - 64) })).toBe(64);
});

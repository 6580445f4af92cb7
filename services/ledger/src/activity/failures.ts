import type { Failures } from '@handfast/contracts';
import type { Database } from '@handfast/event-log';
import type { Tables } from '../migrations.ts';
import type { Entry } from '../records/entry.ts';
import { agentFacetOf, FAILED } from '../records/facets.ts';
import { type Search, searchRecords } from '../records/search.ts';

const MAX_RECORDS_READ = 1_000;

type Outcome = Record<'taskId' | 'connectionId' | 'decisionId', string> & { reason: string | null };

async function dataOf<Data>(db: Database<Tables>, search: Search): Promise<Data[]> {
  const found = await searchRecords(db, search, 'desc', MAX_RECORDS_READ);
  return found.map(({ bytes }) => (JSON.parse(bytes) as Entry).data as Data);
}

/** The latest tasks that failed, by the agent that was called. */
export async function failuresIn(
  db: Database<Tables>,
  range: { from: string; until: string },
  among?: string[],
): Promise<Failures[]> {
  const facets = [[FAILED], ...(among ? [among.map(agentFacetOf)] : [])];
  const outcomes = await dataOf<Outcome>(db, { anyOf: [{ facets, ...range }] });
  // An outcome does not name its callee, but a connection's delivered calls all have the same.
  const ids = [...new Map(outcomes.map((one) => [one.connectionId, one.decisionId])).values()];
  const decisions = await dataOf<Record<string, string>>(db, { anyOf: [{ facets: [] }], ids });
  const callees = new Map(decisions.map(({ connectionId, callee }) => [connectionId, callee]));

  const byAgent = new Map<string, Failures>();
  for (const { connectionId, taskId, reason } of outcomes) {
    const agent = callees.get(connectionId);
    if (!agent) continue;
    const failures = byAgent.get(agent) ?? { agent, count: 0, reasons: {}, latestTask: taskId };
    byAgent.set(agent, failures);
    failures.count += 1;
    if (reason) failures.reasons[reason] = (failures.reasons[reason] ?? 0) + 1;
  }
  return [...byAgent.values()].sort((a, b) => b.count - a.count);
}

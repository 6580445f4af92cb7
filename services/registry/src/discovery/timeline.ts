import {
  effectOf,
  eventTypeOf,
  gravestOf,
  type HistoricalResolution,
  isTerminal,
  type MaterialEvent,
  type RecognitionState,
  type RegisteredAgent,
  type StatusDocument,
  statusDocumentOf,
} from '@handfast/arpa';
import type { AgentChange } from '../migrations.ts';
import type { AgentRow } from '../registrations/registrations.ts';

/** All that has happened to an agent's standing, oldest first. */
export interface Timeline {
  agent: AgentRow;
  changes: { time: string; change: AgentChange }[];
  recognitions: { time: string; state: RecognitionState }[];
}

export interface Moment {
  agent: RegisteredAgent;
  status: StatusDocument;
}

/** The agent as it stood at `at`, or stands now. Nothing, for a time before it was registered. */
export function momentOf(
  { agent: row, changes, recognitions }: Timeline,
  { at, now, source }: { at?: string; now: string; source: string },
): Moment | undefined {
  const isPast = ({ time }: { time: string }): boolean => at === undefined || time <= at;
  const past = changes.filter(isPast);
  const [first, last, moved] = [past[0], past.at(-1), past.findLast(({ change }) => change.to)];
  if (!first || !last || !moved?.change.to) return undefined;
  const { agent_id: agentId, did, name } = row;
  const { to: status, restrictions, successor } = moved.change;
  const controller =
    past.findLast(({ change }) => change.controller)?.change.controller ?? row.controller;
  const recognition = recognitions.findLast(isPast);
  const effectiveAt = recognition && recognition.time > moved.time ? recognition.time : moved.time;
  return {
    agent: {
      agentId,
      did,
      name,
      controller,
      status,
      successor,
      registeredAt: first.time,
      changedAt: last.time,
    },
    status: statusDocumentOf({
      agentId,
      status,
      restrictions,
      recognition: recognition?.state,
      effectiveAt,
      observedAt: at ?? now,
      source,
    }),
  };
}

/** Whether something came to light after `at` whose start is unknown, so that it may have begun before. */
export function isInDoubt({ changes }: Timeline, at: string): boolean {
  return changes.some(
    ({ time, change }) => time > at && change.historicalEffect === 'indeterminate',
  );
}

type Later = Pick<HistoricalResolution, 'later_material_events' | 'historical_effect' | 'warnings'>;

/** What has happened since `at`, and what it means for a reader who relied on that moment. */
export function laterThan({ changes, recognitions }: Timeline, at: string, then: Moment): Later {
  const warnings = new Set<string>();
  const events: MaterialEvent[] = [];
  for (const { time, change } of changes) {
    const { from, to, reasonCode } = change;
    if (time <= at || !from || !to) continue;
    const { effect, basis, warning } = effectOf(to, change);
    if (warning) warnings.add(warning);
    events.push({
      event_type: eventTypeOf(from, to),
      effective_at: time,
      historical_effect: effect,
      reason_code: reasonCode ?? `status_${to}`,
      evidence_reference: basis,
    });
  }
  for (const { time, state } of recognitions.filter(({ time }) => time > at)) {
    const isWithdrawn = state.status === 'withdrawn';
    events.push({
      event_type: isWithdrawn ? 'recognition.withdrawn' : 'recognition.changed',
      effective_at: time,
      historical_effect: isWithdrawn ? 'prospective' : 'none',
      reason_code: `recognition_${state.status}`,
    });
  }
  const effects = events.map(({ historical_effect: effect }) => effect);
  // A revocation that was already in force goes on having its effect.
  if (isTerminal(then.agent.status) || then.status.authority === 'revoked')
    effects.push('prospective');
  return {
    later_material_events: events.sort(
      (a, b) => Date.parse(a.effective_at) - Date.parse(b.effective_at),
    ),
    historical_effect: gravestOf(effects),
    warnings: [...warnings],
  };
}

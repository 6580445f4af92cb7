import { dutiesOf } from '@handfast/obligations';
import { policySetsOf, type Rules } from './rules.ts';

/** What a connection has used of one thing, over the last `seconds`. */
export interface Gauge {
  meter: string;
  seconds: number;
  /** The most that an obligation allows. A Cedar rule keeps its own limit. */
  max?: number;
  /** Counted over all that the caller does under the connection's agreement. */
  per?: 'caller';
}

const DAY = 86_400;

/** The counters of ARP's scope catalog. The reference ARP takes the caller's word for them. */
export const COUNTERS: Record<string, Gauge> = {
  requests_last_day: { meter: 'calls', seconds: DAY },
  spend_last_30d_usd: { meter: 'cents', seconds: 30 * DAY },
  events_created_today: { meter: 'events', seconds: DAY },
  tasks_created_today: { meter: 'tasks', seconds: DAY },
  notes_written_today: { meter: 'notes', seconds: DAY },
};

export const UNUSED_COUNTERS: Record<string, number> = Object.fromEntries(
  Object.keys(COUNTERS).map((name) => [name, 0]),
);

const ACTION_METERS = new Map([
  ['create_event', 'events'],
  ['create', 'tasks'],
  ['write', 'notes'],
  ['update', 'notes'],
]);

/** A gauge's name in a decision's `usage`. */
export const keyOfGauge = ({ meter, seconds, per }: Gauge): string =>
  per ? `${meter}/${seconds}/${per}` : `${meter}/${seconds}`;

/** What must be counted for these rules. For most connections that is nothing. */
export function gaugesOf(rules: Rules): Gauge[] {
  const gauges: Gauge[] = [];
  for (const duty of dutiesOf(rules.terms.obligations).gateway) {
    if (duty.type === 'rate_limit')
      gauges.push(...duty.limits.map((limit) => ({ meter: 'calls', ...limit, per: duty.per })));
    if (duty.type === 'spend_cap_window')
      gauges.push({ meter: 'cents', seconds: duty.seconds, max: duty.cents, per: duty.per });
  }
  for (const set of policySetsOf(rules)) {
    for (const key of rules.engine.contextKeysOf(set))
      if (Object.hasOwn(COUNTERS, key)) gauges.push(COUNTERS[key] as Gauge);
  }
  return gauges;
}

export function costOf(meter: string, action: string, cents: number): number {
  if (meter === 'cents') return cents;
  return meter === 'calls' || meter === ACTION_METERS.get(action) ? 1 : 0;
}

/** The counters as Cedar sees them. Dollars are rounded up, since Cedar adds only whole numbers. */
export function countersOf(usage: Record<string, number>): Record<string, number> {
  return Object.fromEntries(
    Object.entries(COUNTERS).flatMap(([name, gauge]) => {
      const used = usage[keyOfGauge(gauge)];
      if (used === undefined) return [];
      return [[name, gauge.meter === 'cents' ? Math.ceil(used / 100) : used]];
    }),
  );
}

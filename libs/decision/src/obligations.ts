import { dutiesOf, type Duty, isConsent, isWithin } from '@handfast/obligations';
import { type Decision, deny } from './decision.ts';
import type { DecisionInputs } from './inputs.ts';
import { costOf, gaugesOf, keyOfGauge } from './meters.ts';
import { enforcedOf, type Rules } from './rules.ts';

/** On one connection. Each holds a message and asks for a person's time. */
const MAX_PENDING_APPROVALS = 1_000;

/** An obligation that nobody here can meet refuses every call. Gives the denial, or nothing. */
export function checkMeetable({ runtime }: DecisionInputs, { terms }: Rules): Decision | undefined {
  const { faults, runtime: delegated } = dutiesOf(terms.obligations);
  const unmet = faults[0] ?? delegated.find(({ type }) => !runtime?.obligations.includes(type));
  return unmet && deny('obligation_unsupported', { obligation: unmet.type });
}

function checkDuty(duty: Duty, { time, call }: DecisionInputs): Decision | undefined {
  if (duty.type === 'time_window' && !isWithin(duty, time))
    return deny('outside_time_window', { obligation: duty.type });
  if (duty.type !== 'spend_cap_per_txn') return undefined;
  if (call?.cents === null) return deny('amount_invalid');
  return (call?.cents ?? 0) > duty.cents
    ? deny('spend_cap_exceeded', { obligation: duty.type })
    : undefined;
}

function mustWait(duties: Duty[], { consent, time }: DecisionInputs): boolean {
  const ageMs = consent?.approvedAt ? Date.parse(time) - Date.parse(consent.approvedAt) : Infinity;
  return duties
    .filter(isConsent)
    .some(({ max_age_seconds: maxAge }) => maxAge === 0 || ageMs >= maxAge * 1000);
}

/** Turns what Cedar has permitted into a denial, or adds what it spends and who enforces what. */
export function meetObligations(
  permitted: Decision,
  action: string,
  inputs: DecisionInputs,
  rules: Rules,
): Decision {
  const { gateway, runtime } = dutiesOf(rules.terms.obligations);
  for (const duty of gateway) {
    const denial = checkDuty(duty, inputs);
    if (denial) return denial;
  }

  const decision = { ...permitted };
  for (const gauge of gaugesOf(rules)) {
    const { meter, max } = gauge;
    const isUncountable = meter === 'cents' && inputs.call?.cents === null;
    if (isUncountable && gaugesOf(enforcedOf(rules)).some((one) => one.meter === meter))
      return deny('amount_invalid');
    const cost = costOf(meter, action, inputs.call?.cents ?? 0);
    if (cost === 0) continue;
    if (max !== undefined && (inputs.usage?.[keyOfGauge(gauge)] ?? Infinity) + cost > max) {
      return meter === 'cents'
        ? deny('spend_cap_exceeded', { obligation: 'spend_cap_window' })
        : deny('rate_limited', { obligation: 'rate_limit' });
    }
    decision.spent = { ...decision.spent, [meter]: cost };
  }

  if (mustWait(gateway, inputs)) {
    if ((inputs.consent?.pending ?? 0) >= MAX_PENDING_APPROVALS) return deny('approvals_full');
    decision.held = true;
  }
  if (rules.terms.obligations.length > 0) {
    const enforcers = new Map<string, 'gateway' | 'runtime'>([
      ...gateway.map(({ type }) => [type, 'gateway'] as const),
      ...runtime.map(({ type }) => [type, 'runtime'] as const),
    ]);
    decision.obligations = [...enforcers].map(([type, by]) => ({ type, by }));
  }
  return decision;
}

export type Outcome =
  'allow' | 'allow_with_conditions' | 'deny' | 'indeterminate' | 'not_applicable';

export interface AgentStatus {
  registration: string;
  operation: string;
  security: string;
  authority?: string;
  observed_at: string;
  valid_until: string;
  restrictions?: string[];
}

export interface AuthorityEnvelope {
  status?: string;
  effective_from: string;
  effective_until?: string | null;
  action_classes: string[];
  resource_scope?: string[];
  jurisdiction_scope?: string[];
  purpose_scope?: string[];
  prohibitions?: string[];
  limits?: { currency?: string; per_transaction?: number; aggregate?: number };
  required_approvals?: { condition: string; approval: string }[];
  /** Extensions that a reader must understand. This one understands none. */
  critical?: string[];
}

export interface AuthorityRequest {
  action: string;
  time: string;
  resource?: string;
  jurisdiction?: string;
  purpose?: string;
  amount?: number | { currency?: string; value: number };
  policy_max_status_age_seconds?: number;
}

export interface AuthorityInput {
  profile: string;
  agent_status?: AgentStatus | null;
  authority_envelope?: AuthorityEnvelope | null;
  request: AuthorityRequest;
}

export interface AuthorityResult {
  decision: Outcome;
  reason_codes: string[];
  /** With `allow_with_conditions`: the approvals to get and the restrictions to keep. */
  conditions?: string[];
}

/** How far in the future a status may be dated. */
const CLOCK_SKEW_MS = 60_000;

export const deny = (...codes: string[]): AuthorityResult => ({
  decision: 'deny',
  reason_codes: codes,
});
export const unsure = (code: string): AuthorityResult => ({
  decision: 'indeterminate',
  reason_codes: [code],
});

export function isAffirmative(decision: Outcome): boolean {
  return decision === 'allow' || decision === 'allow_with_conditions';
}

/** ARPA §28.2, for one grant. Whatever is absent, stale or not understood is never affirmative. */
export function evaluateAuthority(input: AuthorityInput): AuthorityResult {
  const { agent_status: status, authority_envelope: envelope, request } = input;
  if (input.profile === 'A') {
    return {
      decision: 'not_applicable',
      reason_codes: ['profile_a_discovery_only_no_authority_evaluation'],
    };
  }
  if (!status) return unsure('missing_status_record');
  const stopped = checkStatus(status) ?? checkFreshness(status, request);
  if (stopped) return stopped;
  if (!envelope) return deny('no_applicable_authority_envelope', 'required_authority_missing');
  if (envelope.critical?.length) return unsure('critical_extension_unsupported');
  return (
    checkPeriod(envelope, request) ??
    checkScope(envelope, request) ??
    checkAmount(envelope, request) ??
    conclude(status, envelope, request)
  );
}

function checkStatus({
  registration,
  operation,
  security,
  authority = 'valid',
}: AgentStatus): AuthorityResult | undefined {
  if (!['active', 'restricted'].includes(registration)) {
    return deny(`registration_status_${registration}_does_not_permit_action`);
  }
  if (!['available', 'degraded', 'restricted'].includes(operation)) {
    return deny(`operational_status_${operation}_blocks_execution`);
  }
  if (!['normal', 'elevated_monitoring'].includes(security)) {
    return deny(`security_status_${security}_blocks_execution`);
  }
  if (authority === 'indeterminate') return unsure('authority_indeterminate');
  return ['valid', 'conditional'].includes(authority) ? undefined : deny(`authority_${authority}`);
}

// The comparisons of times below are written so that an unreadable one, NaN, fails them.

function checkFreshness(
  status: AgentStatus,
  request: AuthorityRequest,
): AuthorityResult | undefined {
  const time = Date.parse(request.time);
  const age = time - Date.parse(status.observed_at);
  if (!(age >= -CLOCK_SKEW_MS)) return unsure('status_time_invalid');
  if (!(time <= Date.parse(status.valid_until))) return unsure('status_stale_past_valid_until');
  const maxAge = (request.policy_max_status_age_seconds ?? Infinity) * 1000;
  return age <= maxAge ? undefined : unsure('status_older_than_policy_max_age');
}

function checkPeriod(
  envelope: AuthorityEnvelope,
  request: AuthorityRequest,
): AuthorityResult | undefined {
  const time = Date.parse(request.time);
  const status = envelope.status ?? 'active';
  if (!['active', 'valid'].includes(status)) return deny(`authority_${status}`);
  if (!(time >= Date.parse(envelope.effective_from))) return deny('authority_not_yet_effective');
  const until = envelope.effective_until;
  return !until || time < Date.parse(until) ? undefined : deny('authority_expired');
}

function checkScope(
  envelope: AuthorityEnvelope,
  request: AuthorityRequest,
): AuthorityResult | undefined {
  // A string in place of a list would otherwise match by substring.
  const lists = (list: string[] | undefined, value: string | undefined): boolean =>
    [list ?? []].flat().some((item) => item === value);
  if (!lists(envelope.action_classes, request.action))
    return deny('action_not_within_authority_scope');
  for (const dimension of ['resource', 'jurisdiction', 'purpose'] as const) {
    const scope = envelope[`${dimension}_scope`];
    if (scope?.length && !lists(scope, request[dimension])) {
      return deny(`${dimension}_not_within_authority_scope`);
    }
  }
  return lists(envelope.prohibitions, request.action)
    ? deny('action_matches_mandatory_prohibition')
    : undefined;
}

function amountOf({ amount }: AuthorityRequest): { currency?: string; value: number } | undefined {
  const money = typeof amount === 'number' ? { value: amount } : amount;
  return money && Number.isFinite(money.value) && money.value >= 0 ? money : undefined;
}

/** `aggregate` is compared with this one amount: no running total is kept. */
function checkAmount(
  { limits }: AuthorityEnvelope,
  request: AuthorityRequest,
): AuthorityResult | undefined {
  const amount = amountOf(request);
  for (const name of ['per_transaction', 'aggregate'] as const) {
    const limit = limits?.[name] ?? undefined;
    if (limit === undefined) continue;
    if (!amount) return unsure('amount_missing');
    if (amount.currency && limits?.currency && amount.currency !== limits.currency)
      return unsure('currency_mismatch');
    if (!(amount.value <= limit)) return deny(`amount_exceeds_${name}_limit`);
  }
  return undefined;
}

/** The N of `amount > N`, the only condition that ARPA defines. */
export function thresholdOf(condition: string): number | undefined {
  const digits = /^amount\s*>\s*(\d+(?:\.\d+)?)$/.exec(condition.trim())?.[1];
  return digits === undefined ? undefined : Number(digits);
}

function conclude(
  status: AgentStatus,
  envelope: AuthorityEnvelope,
  request: AuthorityRequest,
): AuthorityResult {
  const amount = amountOf(request);
  const approvals: string[] = [];
  for (const { condition, approval } of envelope.required_approvals ?? []) {
    const threshold = thresholdOf(condition);
    if (threshold === undefined) return unsure('approval_condition_unreadable');
    if (!amount) return unsure('amount_missing');
    if (amount.value > threshold) approvals.push(approval);
  }
  const conditions = [...approvals, ...(status.restrictions ?? [])];
  if (conditions.length === 0) return { decision: 'allow', reason_codes: ['within_scope'] };
  const reason = approvals.length > 0 ? 'approval_required' : 'status_restricted';
  return { decision: 'allow_with_conditions', reason_codes: ['within_scope', reason], conditions };
}

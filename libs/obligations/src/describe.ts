import type { Obligation } from '@handfast/arp';
import { dutiesOf, type Duty } from './duties.ts';
import { WINDOW_SECONDS } from './params.ts';

const AS_STATED = 'This rests on the amounts that the caller states.';

/** What `delete_after` does to the message in a decision's record. */
const IN_THE_RECORD = {
  erased:
    "The caller's message is erased from the audit record as long after it is sent. Who called, and with what, stays there.",
  kept: "The audit record keeps the caller's message.",
  elsewhere:
    "The agent's gateway erases the caller's message from its audit record as long after it is sent, if it runs a Handfast later than 0.1.0. The caller's gateway keeps its own record.",
};
export type RecordedMessages = keyof typeof IN_THE_RECORD;

const dollars = (cents: number): string => `$${(cents / 100).toFixed(2)}`;

const over = ({ per }: { per?: 'caller' }): string =>
  per ? ', over all that the caller does under one agreement' : '';

function span(seconds: number): string {
  const [unit, size] = Object.entries(WINDOW_SECONDS).findLast(
    ([, length]) => seconds % length === 0,
  ) ?? ['second', 1];
  return `${seconds / size} ${unit}${seconds === size ? '' : 's'}`;
}

function describe(duty: Duty, messages: RecordedMessages): string {
  switch (duty.type) {
    case 'redact_fields':
      return `These fields are removed from replies, and files are withheld: ${duty.fields.join(', ')}.`;
    case 'redact_fields_except':
      return `Replies keep only these fields, and prose and files are withheld: ${duty.fields.join(', ')}.`;
    case 'redact_regex':
      return `Whatever matches ${duty.pattern.pattern()} in a reply is replaced, and files are withheld.`;
    case 'insert_watermark':
      return 'Replies carry a mark that names the connection and the task.';
    case 'no_downstream_share':
      return 'Replies are marked as not to be passed on. Only the caller can keep to that.';
    case 'rate_limit':
      return `At most ${duty.limits.map(({ max, seconds }) => `${max} calls in ${span(seconds)}`).join(', and ')}${over(duty)}.`;
    case 'spend_cap_per_txn':
      return `At most ${dollars(duty.cents)} in one call. ${AS_STATED}`;
    case 'spend_cap_window':
      return `At most ${dollars(duty.cents)} in ${span(duty.seconds)}${over(duty)}. ${AS_STATED}`;
    case 'time_window':
      return `Calls only on ${duty.days.join(', ')}, from ${duty.start_hour}:00 to ${duty.end_hour}:00 (${duty.timezone}).`;
    case 'require_principal_confirmation':
    case 'require_fresh_consent':
      return duty.max_age_seconds === 0
        ? "Each call waits for the approval of the agent's owner."
        : `A call waits unless the agent's owner approved its action within ${span(duty.max_age_seconds)}.`;
    case 'notify_principal':
      return "The agent's owner is told of each call.";
    case 'require_dpop':
      return "Each call must be signed by the calling agent's key.";
    case 'delete_after':
      return `A task's content is erased ${span(duty.ttl_seconds)} after it ends. ${IN_THE_RECORD[messages]}`;
    case 'audit_level':
    case 'log_audit_level':
      return `Calls are recorded at the ${duty.level} level.`;
  }
}

/** What the obligations mean, in sentences for those who sign them. */
export function describeObligations(
  obligations: Obligation[],
  messages: RecordedMessages = 'erased',
): string[] {
  const { gateway, runtime, faults } = dutiesOf(obligations);
  const sentences = [
    ...gateway.map((duty) => describe(duty, messages)),
    ...runtime.map(
      ({ type, params }) =>
        `${type} ${JSON.stringify(params)} is left to the agent. Calls are refused unless it is declared to honour that.`,
    ),
    ...faults.map(({ type, problem }) => `${type} cannot be enforced here (${problem}).`),
  ];
  return [...new Set(sentences)];
}

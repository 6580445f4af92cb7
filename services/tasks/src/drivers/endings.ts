import type { AgentError } from '@handfast/a2a';
import type { Refusal } from '@handfast/contracts';
import { describeReason } from '@handfast/decision';
import { hasCode } from '@handfast/errors';
import { Stopped } from '../access/allows.ts';
import { TaskTooLarge } from '../tasks/decide.ts';
import type { Failure } from '../tasks/end-reasons.ts';
import type { Ending } from '../tasks/task.ts';

// What a caller is told when the gateway ends a task. The runtime's address is never part of it.

/** Thrown to end the task that is being delivered. */
export class Ended extends Error {
  constructor(readonly ending: Ending) {
    super(ending.reason);
  }
}

export const failed = (reason: Failure, text: string): Ending => ({
  state: 'TASK_STATE_FAILED',
  reason,
  text,
});

const MAY_HAVE_ACTED = 'The agent may have acted on the message, so the outcome is unknown.';
const NOT_DELIVERED = 'The message was not delivered.';

const unknown = (cause: string): Ending => failed('outcome_unknown', `${cause} ${MAY_HAVE_ACTED}`);
const unreachable = (cause: string): Ending =>
  failed('runtime_unreachable', `${cause} ${NOT_DELIVERED}`);

export const NO_RUNTIME = failed(
  'no_runtime',
  'This agent only makes calls. It has no runtime to answer them.',
);
export const INTERRUPTED = unknown('The gateway was interrupted during delivery.');
export const LOST_CONTACT = unknown("The connection to the agent's runtime was lost.");
export const FELL_SILENT = unknown(
  "The agent's runtime was silent for longer than HANDFAST_RUNTIME_SILENCE.",
);
export const FORGOTTEN = unknown("The agent's runtime no longer knows the task.");
export const TIMED_OUT = failed(
  'runtime_timeout',
  `The agent did not finish within HANDFAST_TASK_TIMEOUT. ${MAY_HAVE_ACTED}`,
);
export const NEVER_TAKEN = failed(
  'queue_timeout',
  "None of the agent's workers took the task within HANDFAST_QUEUE_TIMEOUT.",
);
export const CREDENTIAL_REFUSED = failed(
  'runtime_unauthorized',
  "The agent's runtime refused the gateway's credential.",
);

export function stoppedBy(refusal: Refusal): Ending {
  return { state: 'TASK_STATE_CANCELED', reason: refusal.reason, text: describeReason(refusal) };
}

export function answeredWithError({ code, message, data }: AgentError): Ending {
  const ending = failed('runtime_error', `The agent answered with error ${code}: ${message}`);
  return data === undefined ? ending : { ...ending, details: [{ data }] };
}

export function answeredNonsense(problem: string): Ending {
  return failed('runtime_invalid', `The agent's runtime gave no valid answer. ${problem}`);
}

/** The ending for an error after which the guarded client has sent nothing. */
function unsentEndingOf(error: unknown): Ending | undefined {
  if (hasCode(error, 'upstream_unreachable'))
    return unreachable("The agent's runtime cannot be reached.");
  if (hasCode(error, 'address_refused'))
    return unreachable("The gateway's allow-list does not allow the runtime's address.");
  if (hasCode(error, 'invalid_request'))
    return unreachable("No request can be made to the runtime's address.");
  return undefined;
}

/** How far a turn had come: not sent, in its first send, or perhaps with the runtime already. */
export type Stage = 'unsent' | 'sending' | 'sent';

export function endingOf(error: unknown, stage: Stage): Ending {
  if (error instanceof Ended) return error.ending;
  if (error instanceof Stopped) return stoppedBy(error.refusal);
  if (error instanceof TaskTooLarge) return failed('task_too_large', error.message);
  const unsent = unsentEndingOf(error);
  if (unsent) return stage === 'sent' ? LOST_CONTACT : unsent;
  if (stage === 'unsent')
    return failed('not_delivered', `The gateway met a fault. ${NOT_DELIVERED}`);
  if (hasCode(error, 'limit_exceeded'))
    return failed('reply_too_large', "The agent's reply is over HANDFAST_MAX_REPLY_SIZE.");
  if (hasCode(error, 'upstream_timeout')) return TIMED_OUT;
  return hasCode(error, 'upstream_invalid') ? LOST_CONTACT : INTERRUPTED;
}

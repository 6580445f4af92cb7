import type { Refusal } from '@handfast/contracts';
import { describeReason } from '@handfast/decision';
import { hasCode } from '@handfast/errors';
import { TaskTooLarge } from '../tasks/decide.ts';
import type { Ending } from '../tasks/task.ts';

// What a caller is told when the gateway ends a task. The runtime's address is never part of it.

const failed = (reason: string, text: string): Ending => ({
  state: 'TASK_STATE_FAILED',
  reason,
  text,
});

const MAY_HAVE_ACTED =
  'The agent may have acted on the message, so the outcome is unknown. It was not sent again.';

export const NO_RUNTIME = failed(
  'no_runtime',
  'This agent only makes calls. It has no runtime to answer them.',
);
export const INTERRUPTED = failed(
  'outcome_unknown',
  `The gateway was interrupted during delivery. ${MAY_HAVE_ACTED}`,
);
export const TIMED_OUT = failed(
  'runtime_timeout',
  `The agent did not finish within HANDFAST_TASK_TIMEOUT. ${MAY_HAVE_ACTED}`,
);
export const LOST_CONTACT = failed(
  'outcome_unknown',
  `The connection to the agent's runtime was lost. ${MAY_HAVE_ACTED}`,
);

export function stoppedBy(refusal: Refusal): Ending {
  return { state: 'TASK_STATE_CANCELED', reason: refusal.reason, text: describeReason(refusal) };
}

export function answeredWithError({ code, message }: { code: number; message: string }): Ending {
  return failed(
    'runtime_error',
    `The agent answered with error ${code}: ${message.slice(0, 1_000)}`,
  );
}

export function answeredNonsense(problem: string): Ending {
  return failed('runtime_invalid', `The agent's runtime gave no A2A answer. ${problem}`);
}

export function endingOf(error: unknown): Ending {
  if (error instanceof TaskTooLarge) return failed('task_too_large', error.message);
  if (hasCode(error, 'upstream_unreachable')) {
    return failed(
      'runtime_unreachable',
      "The agent's runtime cannot be reached. The message was not delivered.",
    );
  }
  if (hasCode(error, 'address_refused')) {
    return failed(
      'runtime_unreachable',
      "HANDFAST_RUNTIME_ALLOW_LIST does not allow the runtime's address. The message was not delivered.",
    );
  }
  if (hasCode(error, 'limit_exceeded'))
    return failed('reply_too_large', "The agent's reply is over HANDFAST_MAX_REPLY_SIZE.");
  if (hasCode(error, 'upstream_timeout')) return TIMED_OUT;
  return hasCode(error, 'upstream_invalid') ? LOST_CONTACT : INTERRUPTED;
}

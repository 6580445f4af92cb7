// Why the gateway ended a task. Each comment is the reason's entry in docs/reference/errors.md.
import type { Reason } from '@handfast/decision';

/** The task has failed, and the agent did not act on it. */
type NotActedOn =
  /** The agent only makes calls. Give it a runtime with `agent refresh`. */
  | 'no_runtime'
  /** Check that it runs, its endpoint, and `HANDFAST_RUNTIME_ALLOW_LIST`. */
  | 'runtime_unreachable'
  /**
   * It answered 401 or 403, or OAuth refused the client. Replace the credential with `agent
   * refresh`.
   */
  | 'runtime_unauthorized'
  /** Look for the fault in the log of the tasks service. */
  | 'not_delivered'
  /** Check the peer's host, and `HANDFAST_REMOTE_ALLOW_LIST`. */
  | 'peer_unreachable'
  /** Have the peer fix its card. If it has moved, `peer add` it again. */
  | 'peer_card_invalid'
  /** Send what DIDComm can carry, with a key that the gateway holds. */
  | 'transport_unavailable';

/** The task has failed, and the agent may have acted on it. */
type PerhapsActedOn =
  /** Contact was lost, or the runtime forgot the task. */
  | 'outcome_unknown'
  /** It did not finish within `HANDFAST_TASK_TIMEOUT`. */
  | 'runtime_timeout'
  /** It answered with an error, which the status message quotes. */
  | 'runtime_error'
  /** Its answer was not valid. */
  | 'runtime_invalid'
  /** Its answer was over `HANDFAST_MAX_REPLY_SIZE`. */
  | 'reply_too_large'
  /**
   * The task outgrew `HANDFAST_MAX_TASK_SIZE`, or its connection's share of
   * `HANDFAST_MAX_RUNNING_SIZE`.
   */
  | 'task_too_large'
  /** No worker took it in time. Only an idempotent one can have had it before. */
  | 'queue_timeout';

type Rejection =
  /** The owner refused the call. */
  | 'approval_refused'
  /** No answer came within `HANDFAST_APPROVAL_TIMEOUT`. */
  | 'approval_expired'
  /** The request for approval was withdrawn. */
  | 'approval_withdrawn'
  /** The peer's gateway refused the token, proof or envelope. */
  | 'peer_refused';

type Cancellation =
  /** The caller sent `CancelTask`. */
  | 'canceled_by_caller'
  /** No input came within `HANDFAST_INPUT_TIMEOUT`. */
  | 'input_timeout'
  /** The task's content was erased. */
  | 'erased';

export type Failure = NotActedOn | PerhapsActedOn;
export type EndReason = Failure | Rejection | Cancellation | Reason;

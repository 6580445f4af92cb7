import type { RemoteEndpoint, Turn } from '@handfast/contracts';
import type { OutboundRequest, Permit } from '@handfast/outbound';
import type { Alias } from '../contexts/aliases.projection.ts';
import type { Task } from '../tasks/task.ts';
import type { Report } from './reports.ts';

/** How often a turn that may have arrived is sent again, where that is allowed at all. */
export const MAX_RESENDS = 3;

/** What a delivery offers its driver. */
export interface Job {
  /** The task as it is now. */
  readonly task: Task;
  /** Whether the turn is still under way, and still this delivery's. */
  readonly isOpen: boolean;
  /** Aborts when the gateway ends the task, another takes it over, or this replica stops. */
  readonly signal: AbortSignal;
  /** What is left of HANDFAST_TASK_TIMEOUT. */
  readonly leftMs: number;
  /** Repeats a step of our own, such as a request on the bus, until an outage is over. */
  throughOutages<Result>(step: () => Promise<Result>): Promise<Result>;
  /** Goes with the request that carries the message. It ends with the allow, and with the turn. */
  readonly permit: Permit;
  /** Goes with each request whose answer is stored, so that this counts while it arrives. */
  readonly weigh: OutboundRequest['weigh'];
  /**
   * Stores what the runtime has said, at `endpoint`. Throws if that is an error or nonsense. Gives
   * whether it is known to have been committed, and the alias with it.
   */
  hear(report: Report, endpoint?: RemoteEndpoint, alias?: Alias): Promise<boolean>;
  /** Gives up the claim, so that the turn waits for its runtime to ask. */
  defer(): Promise<void>;
  /** Waits that long, or until the turn is over. Throws once the time limit has passed. */
  rest(ms: number): Promise<void>;
}

/** How one kind of runtime is spoken to. A method ends the task by throwing `Ended`. */
export interface Driver {
  /** A message that the runtime may have received can be sent again. */
  readonly idempotent: boolean;
  /** Sends the turn once. Throws `upstream_invalid` if the connection broke. */
  send(job: Job, turn: Turn): Promise<void>;
  /** Finds out what became of a send whose answer was never stored. */
  trace(job: Job, turn: Turn): Promise<'received' | 'unsent' | 'unknown'>;
  /** Follows a turn that the runtime has, for as long as the job is open. */
  follow(job: Job): Promise<void>;
  /** Asks the runtime to stop work on a task that is over for us. */
  cancel(task: Task): Promise<void>;
}

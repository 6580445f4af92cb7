import type { Job } from '../driver.ts';
import { CANCEL_TIMEOUT_MS } from './target.ts';

/** Work must end within a second of a revocation, even if the agent never answers. */
const AFTER_REVOCATION_MS = 300;

const LEFT = new Error('The request has been left.');

export interface HangUp {
  signal: AbortSignal;
  now: () => void;
}

/**
 * Ends a request when its job stops. If the agent has yet to name its task, the first answer is
 * still waited for a little, since only then can the task be withdrawn.
 */
export function hangUpWith(job: Job): HangUp {
  job.signal.throwIfAborted();
  const controller = new AbortController();
  const now = (): void => {
    job.signal.removeEventListener('abort', onStop);
    controller.abort(LEFT);
  };
  const onStop = (): void => {
    const { remote, reason } = job.task;
    // A cancel has been recorded by the time that it stops the job, and a revocation has not.
    if (remote) now();
    else setTimeout(now, reason === null ? AFTER_REVOCATION_MS : CANCEL_TIMEOUT_MS).unref();
  };
  job.signal.addEventListener('abort', onStop, { once: true });
  return { signal: controller.signal, now };
}

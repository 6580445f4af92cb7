/** One piece of a client's work, with all its attempts: a call up to its task's end, or a command. */
export interface Exchange {
  startedAt: number;
  endedAt?: number;
  /** How much of its time is the agent's own. */
  workMs: number;
  failures: string[];
}

/** An exchange that waits for longer than this has been held up, even if no attempt failed. */
const HELD_UP_MS = 1_000;

/**
 * Service has resumed once `length` exchanges in a row, begun after `since`, have needed no second
 * attempt, and all before them have ended. Gives the exchanges up to there.
 */
export function upToCalm(exchanges: Exchange[], since: number, length: number) {
  let calm = 0;
  for (const [index, { startedAt, endedAt, failures }] of exchanges.entries()) {
    if (endedAt === undefined) return undefined;
    calm = startedAt > since && failures.length === 0 ? calm + 1 : 0;
    if (calm === length) return exchanges.slice(0, index + 1);
  }
  return undefined;
}

/**
 * The time from `since` until the last exchange that failed or was held up had ended. Without
 * `since`, the longest that any of those took.
 */
export function timeToResume(exchanges: Exchange[], since?: number) {
  return exchanges.reduce((longest, { startedAt, endedAt = Infinity, workMs, failures }) => {
    const wasHit = failures.length > 0 || endedAt - startedAt - workMs > HELD_UP_MS;
    return wasHit ? Math.max(longest, Math.round(endedAt - (since ?? startedAt))) : longest;
  }, 0);
}

import type { WatchedLog } from '@handfast/contracts';
import type { LogRow } from './tables.ts';

/** How many intervals a log may miss. */
const SILENT_AFTER = 2;

/** Why nothing more is known of a log, if that is so. Its own word, or its host's, ends that. */
function silenceOf(log: LogRow, intervalMs: number, now: number): string | undefined {
  const isLongAgo = (time: Date): boolean => now - time.getTime() > SILENT_AFTER * intervalMs;
  if (log.heard_at === null) return log.problem ?? 'It has not been heard from yet.';
  if (log.problem !== null && (log.new_origin !== null || isLongAgo(log.heard_at)))
    return log.problem;
  if (log.unsubmitted_since && isLongAgo(log.unsubmitted_since))
    return 'It has stopped submitting its checkpoints, though it grows.';
  return undefined;
}

export function viewOfLog(log: LogRow, intervalMs: number, now = Date.now()): WatchedLog {
  const { origin, key, url, source, size, evidence } = log;
  const silence = silenceOf(log, intervalMs, now);
  return {
    origin,
    key,
    url,
    source,
    size,
    status: log.alarm ?? (silence ? 'silent' : 'consistent'),
    heardAt: log.heard_at?.toISOString() ?? null,
    problem: log.problem ?? silence ?? null,
    previousKey: log.previous_key,
    newOrigin: log.new_origin,
    evidence,
  };
}

import {
  duration,
  InputRetentionSettings,
  RemoteSettings,
  RuntimeSettings,
  size,
  wholeNumber,
} from '@handfast/service';
import type { z } from 'zod';

export const Settings = RuntimeSettings.extend({
  ...RemoteSettings.shape,
  /** How long one turn may take, not counting time in a queue. */
  HANDFAST_TASK_TIMEOUT: duration(7 * 86_400_000).prefault('1h'),
  /** How long a task waits for a worker. */
  HANDFAST_QUEUE_TIMEOUT: duration(30 * 86_400_000).prefault('24h'),
  /** How long an A2A agent or worker that has a task may be silent. */
  HANDFAST_RUNTIME_SILENCE: duration(86_400_000).prefault('60s'),
  /** All of one task. Input past it gets HTTP 413. */
  HANDFAST_MAX_TASK_SIZE: size(128 * 2 ** 20).prefault('48MiB'),
  /** A replica's running tasks, each counted as its content plus 16KiB. Past it, HTTP 503. */
  HANDFAST_MAX_RUNNING_SIZE: size(2 ** 36).prefault('512MiB'),
  /** How long an ended task is kept. */
  HANDFAST_TASK_RETENTION: duration(3_650 * 86_400_000, { off: true }).prefault('30d'),
  /** How long an unused context id stays taken. */
  HANDFAST_CONTEXT_RETENTION: duration(3_650 * 86_400_000, { off: true }).prefault('365d'),
  ...InputRetentionSettings.shape,
  /** How long an agent's question waits for the caller. */
  HANDFAST_INPUT_TIMEOUT: duration(3_650 * 86_400_000).prefault('7d'),
  /** Failures in a row after which a push config gets no more posts. */
  HANDFAST_PUSH_ATTEMPTS: wholeNumber(1, 1_000).default(20),
  /** One response or stream from a runtime. */
  HANDFAST_MAX_REPLY_SIZE: size(64 * 2 ** 20).prefault('32MiB'),
});
export type Settings = z.infer<typeof Settings>;

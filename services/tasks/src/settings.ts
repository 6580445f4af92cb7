import { duration, RemoteSettings, RuntimeSettings, size, wholeNumber } from '@handfast/service';
import type { z } from 'zod';

export const Settings = RuntimeSettings.extend({
  ...RemoteSettings.shape,
  HANDFAST_TASK_TIMEOUT: duration(7 * 86_400_000).prefault('1h'),
  HANDFAST_QUEUE_TIMEOUT: duration(30 * 86_400_000).prefault('24h'),
  HANDFAST_RUNTIME_SILENCE: duration(86_400_000).prefault('60s'),
  HANDFAST_MAX_TASK_SIZE: size(128 * 2 ** 20).prefault('48MiB'),
  HANDFAST_MAX_RUNNING_SIZE: size(2 ** 36).prefault('512MiB'),
  HANDFAST_TASK_RETENTION: duration(3_650 * 86_400_000, { off: true }).prefault('30d'),
  HANDFAST_CONTEXT_RETENTION: duration(3_650 * 86_400_000, { off: true }).prefault('365d'),
  HANDFAST_INPUT_RETENTION: duration(3_650 * 86_400_000, { off: true }).prefault('off'),
  HANDFAST_INPUT_TIMEOUT: duration(3_650 * 86_400_000).prefault('7d'),
  HANDFAST_PUSH_ATTEMPTS: wholeNumber(1, 1_000).default(20),
  HANDFAST_MAX_REPLY_SIZE: size(64 * 2 ** 20).prefault('32MiB'),
});
export type Settings = z.infer<typeof Settings>;

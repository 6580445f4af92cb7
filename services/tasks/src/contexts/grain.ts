import type { Settings } from '../settings.ts';

const DAY_MS = 86_400_000;

/** How exactly a context's last use is known. Noting each use would cost every call a write. */
export function grainOf({ HANDFAST_CONTEXT_RETENTION: keepMs }: Settings): number {
  return keepMs > 0 ? Math.max(100, Math.min(DAY_MS, keepMs / 10)) : DAY_MS;
}

import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

export const isRoot = (): boolean => process.getuid?.() === 0;

export function defaultDataDirectory(): string {
  if (isRoot()) return '/var/lib/handfast';
  return userDirectory('XDG_DATA_HOME', '.local/share', 'Library/Application Support');
}

/** Downloaded programs. Root's lie outside its home, since Postgres runs as another user. */
export function cacheDirectory(): string {
  if (isRoot()) return '/var/cache/handfast';
  return userDirectory('XDG_CACHE_HOME', '.cache', 'Library/Caches');
}

function userDirectory(variable: string, usual: string, onMac: string): string {
  const chosen = process.env[variable] ?? '';
  // The XDG Base Directory Specification says to ignore a relative path.
  if (isAbsolute(chosen)) return join(chosen, 'handfast');
  return join(homedir(), process.platform === 'darwin' ? onMac : usual, 'handfast');
}

import { homedir } from 'node:os';
import { afterEach, expect, it, vi } from 'vitest';
import { defaultDataDirectory } from './directories.ts';

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

it.runIf(process.platform === 'linux').each([
  [0, '/root/data', '/var/lib/handfast'],
  [1000, '/data', '/data/handfast'],
  [1000, '', `${homedir()}/.local/share/handfast`],
  [1000, 'relative', `${homedir()}/.local/share/handfast`],
])('user %i with XDG_DATA_HOME=%j keeps data in %s', (uid, dataHome, expected) => {
  vi.spyOn(process, 'getuid').mockReturnValue(uid);
  vi.stubEnv('XDG_DATA_HOME', dataHome);
  expect(defaultDataDirectory()).toBe(expected);
});

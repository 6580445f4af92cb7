import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { provision } from './provision.ts';

it.each([
  ['HANDFAST_ADMIN_TOKEN', 'a token with spaces in it', 'postgres://db/handfast'],
  ['HANDFAST_ADMIN_TOKEN', 'sixteen\nHANDFAST_PORT=1', 'postgres://db/handfast'],
  ['HANDFAST_ADMIN_TOKEN', '"a-token-in-quotes"', 'postgres://db/handfast'],
  ['DATABASE_URL', '', 'postgres://db/hand$fast'],
])('writes nothing if an env file would garble %s', async (name, token, postgres) => {
  const out = await mkdtemp(join(tmpdir(), 'handfast-test-'));
  onTestFinished(() => rm(out, { recursive: true }));
  vi.stubEnv('HANDFAST_ADMIN_TOKEN', token);

  await expect(provision({ out, postgres, nats: 'nats://nats' })).rejects.toThrow(`${name} holds`);
  expect(await readdir(out)).toEqual([]);
});

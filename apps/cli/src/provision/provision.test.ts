import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { expect, it, onTestFinished, vi } from 'vitest';
import { provision } from './provision.ts';

async function emptyFolder() {
  const out = await mkdtemp(join(tmpdir(), 'handfast-test-'));
  onTestFinished(() => rm(out, { recursive: true }));
  return out;
}

it.each([
  ['HANDFAST_ADMIN_TOKEN', 'a token with spaces in it', 'postgres://db/handfast'],
  ['HANDFAST_ADMIN_TOKEN', 'sixteen\nHANDFAST_PORT=1', 'postgres://db/handfast'],
  ['HANDFAST_ADMIN_TOKEN', '"a-token-in-quotes"', 'postgres://db/handfast'],
  ['DATABASE_URL', '', 'postgres://db/hand$fast'],
])('writes nothing if an env file would garble %s', async (name, token, postgres) => {
  const out = await emptyFolder();
  vi.stubEnv('HANDFAST_ADMIN_TOKEN', token);

  await expect(provision({ out, postgres, nats: 'nats://nats' })).rejects.toThrow(`${name} holds`);
  expect(await readdir(out)).toEqual([]);
});

it.each([
  ['identity', { HANDFAST_MASTER_KEY: 'new', HANDFAST_PREVIOUS_MASTER_KEY: 'old' }],
  ['identity', { VAULT_TOKEN: 'hvs.token' }],
  ['identity', {}],
  ['ingress', { HANDFAST_ADMIN_TOKEN: 'new' }],
])('keeps the keys that %s.env has come to hold: %o', async (name, keys) => {
  const out = await emptyFolder();
  const file = join(out, `${name}.env`);
  await provision({ out, postgres: 'postgres://db/handfast', nats: 'nats://nats' });
  const first = await readFile(file, 'utf8');
  const lines = Object.entries({ ...keys, NATS_URL: 'stale' }).map((pair) => pair.join('='));
  await writeFile(file, `\uFEFF${lines.join('\r\n')}\r\n`);

  await provision({ out });
  const { NATS_URL, DATABASE_URL } = parseEnv(first);
  expect(parseEnv(await readFile(file, 'utf8'))).toEqual({ NATS_URL, DATABASE_URL, ...keys });

  await writeFile(file, '');
  await provision({ out });
  expect(await readFile(file, 'utf8')).toBe(first);
});

it('warns that one credentials file would make all services one NATS user', async () => {
  const given = { out: await emptyFolder(), postgres: 'postgres://db/handfast' };
  expect((await provision({ ...given, nats: 'tls://nats?ca=/ca.crt' })).warnings).toEqual([]);
  expect((await provision({ ...given, nats: 'tls://nats?creds=/user.creds' })).warnings).toEqual([
    expect.stringContaining('a file of its own'),
  ]);
});

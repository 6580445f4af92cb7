import { chown, copyFile, mkdtemp, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startPostgres } from '@handfast/local-servers';
import { selfSigned } from '@handfast/testing/certificates';
import { query } from '@handfast/testing/databases';
import { sql } from 'kysely';
import { afterAll, beforeAll, expect, inject, it, vi } from 'vitest';
import { openDatabase, transportOf } from './index.ts';

let folder, server, own, other;

/** Whether the connection has TLS, or why there is none. */
async function outcomeOf(url) {
  const db = openDatabase(url, 'public');
  const asked = sql`select ssl from pg_stat_ssl where pid = pg_backend_pid()`;
  return Promise.all([asked.execute(db), asked.execute(db)])
    .then(
      ([{ rows }]) => (rows[0].ssl ? 'tls' : 'plain'),
      (error) => error.code ?? error.message,
    )
    .finally(() => db.destroy());
}

// The server's certificate has another name than the address at which it is reached.
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'handfast-test-'));
  [own, other] = await Promise.all([selfSigned(folder, 'DNS:db.test'), selfSigned(folder)]);
  server = await startPostgres(folder);
  const cluster = join(folder, 'postgres/data');
  const { uid, gid } = await stat(cluster);
  for (const [from, to] of [
    [own.file, 'server.crt'],
    [own.keyFile, 'server.key'],
  ]) {
    await copyFile(from, join(cluster, to));
    await chown(join(cluster, to), uid, gid);
  }
  const rules = join(cluster, 'pg_hba.conf');
  await writeFile(rules, `hostssl template1 all all reject\n${await readFile(rules, 'utf8')}`);
  await query(server.url, 'alter system set ssl = on');
  await query(server.url, 'select pg_reload_conf()');
  await vi.waitUntil(
    async () => (await outcomeOf(`${server.url}?sslmode=no-verify`)) === 'tls',
    20_000,
  );
});
afterAll(() => server.stop().then(() => rm(folder, { recursive: true })));

const UNTRUSTED = 'DEPTH_ZERO_SELF_SIGNED_CERT';
const MISNAMED = 'ERR_TLS_CERT_ALTNAME_INVALID';

it.each([
  ['', 'tls', false],
  ['sslmode=disable', 'plain', false],
  ['sslmode=prefer', 'tls', true],
  ['sslmode=require', 'tls', true],
  ['sslmode=require&sslrootcert=OWN', 'tls', true],
  ['sslmode=require&sslrootcert=OTHER', UNTRUSTED, true],
  ['sslmode=prefer&sslrootcert=OTHER', UNTRUSTED, true],
  ['sslmode=verify-ca&sslrootcert=OWN', 'tls', true],
  ['sslmode=verify-ca', UNTRUSTED, false],
  ['sslmode=verify-full&sslrootcert=OWN', MISNAMED, false],
  ['sslmode=verify-full', UNTRUSTED, false],
  ['sslmode=require&sslmode=verify-full', UNTRUSTED, false],
  ['sslmode=verify-ca&sslrootcert=', UNTRUSTED, false],
  ['sslmode=verify_full', UNTRUSTED, false],
  ['sslrootcert=OWN', MISNAMED, false],
  ['sslrootcert=system', UNTRUSTED, false],
  ['sslmode=require&sslrootcert=system', UNTRUSTED, false],
  ['ssl=true', UNTRUSTED, false],
])('?%s gives %s, and warning is %s', async (parameters, outcome, warns) => {
  const url = `${server.url}?${parameters.replace('OWN', own.file).replace('OTHER', other.file)}`;
  expect([await outcomeOf(url), 'warning' in transportOf(url, {})]).toEqual([outcome, warns]);
});

it.each([
  ['', 'plain'],
  ['?sslmode=prefer', 'plain'],
  ['?sslmode=require', 'The server does not support SSL connections'],
])('with a server that has no TLS, "%s" gives %s', async (parameters, outcome) => {
  expect(await outcomeOf(inject('postgresUrl') + parameters)).toBe(outcome);
});

it('goes without TLS where the server has it, but admits the role only without', async () => {
  expect(await outcomeOf(server.url.replace(/postgres$/, 'template1'))).toBe('plain');
});

it('leaves the choice to PGSSLMODE, if that is set', () => {
  expect(transportOf(server.url, { PGSSLMODE: 'verify-full' })).toEqual({ url: server.url });
});

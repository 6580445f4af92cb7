// `npm run fixture`: writes the stored data of this version, for later ones to open.
import { execFile } from 'node:child_process';
import { cp, mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { startPostgres } from '@handfast/local-servers';
import { ROOT } from '../support/command.ts';
import { startSdkAgent } from '../support/sdk-agent.ts';
import { makeHistory } from './history.ts';
import { FIXTURES, startSite } from './site.ts';

const SECRETS = { masterKey: '7e57'.repeat(16), adminToken: 'test-only-admin-token' };

/** What later versions must still answer. None of it depends on the date. */
const VIEWS = [
  'agents',
  'api-keys',
  'connections',
  'guardrails/no-secrets/versions',
  'guardrails/removed',
  'scopes/shop.kept',
  'authority/grants',
  'recognitions',
  'registry/agents',
  'approvals',
  'notifications',
  'legal-holds',
  'tasks',
];

/** Plain statements, less the settings and psql commands by which versions of pg_dump differ. */
async function dumpOf(data: string) {
  const postgres = await startPostgres(data);
  const options = ['--column-inserts', '--rows-per-insert=1000', '--no-owner', '--no-privileges'];
  const { stdout } = await promisify(execFile)('pg_dump', [postgres.url, ...options], {
    maxBuffer: 2 ** 26,
  }).finally(() => postgres.stop());
  return stdout
    .replace(/^(--( .*)?|\\(un)?restrict .*|SET \w+ = .*;|SELECT pg_catalog\.set_config.*)\n/gm, '')
    .replace(/\n{3,}/g, '\n\n')
    .trimStart();
}

async function generate(data: string, out: string, upstream: string) {
  await writeFile(`${data}/handfast.json`, JSON.stringify({ format: 1, ...SECRETS }));
  const site = await startSite(data, SECRETS.adminToken);
  try {
    const history = await makeHistory(site, upstream);
    await site.run('audit', 'export', '--out', `${out}/export.jsonl`);
    await writeFile(`${out}/checkpoint`, await site.run('audit', 'checkpoint'));
    const { key: ledgerKey } = await site.api('/v1/audit/key');
    const replay = await site.run(
      'audit',
      'replay',
      `${out}/export.jsonl`,
      '--key',
      ledgerKey,
      '--json',
    );
    const { records, decisions, reproduced, erased } = JSON.parse(replay);
    const views: Record<string, unknown> = {};
    for (const path of VIEWS) views[path] = await site.api(`/v1/${path}`);
    const known = {
      ...history,
      ledgerKey,
      replay: { records, decisions, reproduced, erased },
      views,
    };
    await writeFile(`${out}/known.json`, `${JSON.stringify(known, null, 1)}\n`);
  } finally {
    await site.stop();
  }
  await writeFile(`${out}/database.sql`, await dumpOf(data));
  await cp(`${data}/handfast.json`, `${out}/handfast.json`);
}

const { version } = JSON.parse(await readFile(`${ROOT}/package.json`, 'utf8'));
const data = await mkdtemp(join(tmpdir(), 'handfast-test-'));
const agent = await startSdkAgent();
try {
  await mkdir(`${data}/out`);
  await generate(data, `${data}/out`, agent.url);
  await cp(`${data}/out`, `${FIXTURES}/${version}`, { recursive: true });
  console.log(`Wrote ${FIXTURES}/${version}.`);
} finally {
  await agent.stop();
  await rm(data, { recursive: true, force: true });
}

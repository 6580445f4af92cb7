// `npm run fixture [-- RELEASE]`: writes the stored data of this checkout, or of the built release in
// that folder, for later versions to open. A folder of stored data that exists is left as it is.
// `--under-way` adds unfinished work, for a version whose history of that holds something new.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { startPostgres } from '@handfast/local-servers';
import { startArpHost } from '../support/arp-host.ts';
import { ROOT } from '../support/command.ts';
import { startSdkAgent } from '../support/sdk-agent.ts';
import { makeHistory } from './history.ts';
import { typesMissingFrom } from './kinds.ts';
import { AT_REST, FIXTURES, type Site, startSite, UNDER_WAY } from './site.ts';
import { leaveUnderWay } from './under-way/history.ts';
import { startNeighbours } from './under-way/neighbours.ts';
import { OPENING_TIME, PARTNER, STAGE, type Stage, stageOf } from './under-way/stage.ts';

const { values, positionals } = parseArgs({
  options: { 'under-way': { type: 'boolean' } },
  allowPositionals: true,
});
const release = resolve(positionals[0] ?? ROOT);
const { version } = JSON.parse(await readFile(`${release}/package.json`, 'utf8'));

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
  'agreements',
  'issuers',
  'identities',
  'channels',
  'inventory',
  'audit/archives',
];

/** Those that stay as they are while the work goes on. */
const VIEWS_UNDER_WAY = ['agents', 'agents/payroll/keys', 'approvals', 'pairing-inbox'];

interface Story {
  stage?: Stage;
  views: string[];
  live(site: Site, out: string, databaseUrl: string): Promise<object>;
}

/** Plain statements, less the settings and psql commands by which versions of pg_dump differ. */
async function dumpOf(databaseUrl: string) {
  const options = ['--column-inserts', '--rows-per-insert=1000', '--no-owner', '--no-privileges'];
  const { stdout } = await promisify(execFile)('pg_dump', [databaseUrl, ...options], {
    maxBuffer: 2 ** 26,
  });
  return stdout
    .replace(/^(--( .*)?|\\(un)?restrict .*|SET \w+ = .*;|SELECT pg_catalog\.set_config.*)\n/gm, '')
    .replace(/\n{3,}/g, '\n\n')
    .trimStart();
}

async function generate(data: string, databaseUrl: string, story: Story) {
  const out = `${data}/out`;
  await mkdir(out);
  await writeFile(`${data}/handfast.json`, JSON.stringify({ format: 1, ...SECRETS }));
  await story.stage?.setClockOf(databaseUrl);
  const site = await startSite(data, SECRETS.adminToken, {
    env: { DATABASE_URL: databaseUrl, ...(story.stage?.env ?? AT_REST) },
    bin: `${release}/bin/handfast.js`,
  });
  try {
    const history = await story.live(site, out, databaseUrl);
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
    for (const path of story.views) views[path] = await site.api(`/v1/${path}`);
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
  await writeFile(`${out}/database.sql`, await dumpOf(databaseUrl));
  await cp(`${data}/handfast.json`, `${out}/handfast.json`);
}

async function write(name: string, story: Story) {
  const folder = `${FIXTURES}/${name}`;
  if (existsSync(folder)) return console.log(`Kept ${folder}.`);
  const data = await mkdtemp(join(tmpdir(), 'handfast-test-'));
  try {
    const postgres = await startPostgres(data);
    await generate(data, postgres.url, story).finally(() => postgres.stop());
    await cp(`${data}/out`, folder, { recursive: true });
    console.log(`Wrote ${folder}.`);
  } finally {
    await rm(data, { recursive: true, force: true });
  }
}

async function writeAtRest() {
  const agent = await startSdkAgent();
  const live = (site: Site, out: string) => makeHistory(site, agent.url, out);
  await write(version, { views: VIEWS, live }).finally(() => agent.stop());
}

async function writeUnderWay() {
  let current: Site;
  const neighbours = await startNeighbours({ receiverStatus: 503 });
  const partner = await startArpHost({ api: (path, body) => current.api(path, body) }, PARTNER);
  const stage = stageOf(OPENING_TIME, { neighbours: neighbours.url, partner: partner.url });
  // The partner dates what it signs, so this process steps on the stage too.
  process.env.TEST_STAGE = stage.env.TEST_STAGE;
  createRequire(import.meta.url)(STAGE);
  await write(version + UNDER_WAY, {
    stage,
    views: VIEWS_UNDER_WAY,
    live: (site, out, databaseUrl) =>
      leaveUnderWay((current = site), { neighbours, partner, databaseUrl, out }),
  }).finally(() => Promise.all([neighbours.stop(), partner.stop()]));
}

await writeAtRest();
if (values['under-way']) await writeUnderWay();

const missing = typesMissingFrom(version);
if (missing.length > 0) throw new Error(`No history has written ${missing.join(', ')}.`);

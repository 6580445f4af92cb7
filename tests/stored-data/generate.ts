// `npm run fixture [-- RELEASE]`: writes the stored data of this checkout, or of the built release in
// that folder, for later versions to open. A folder of stored data that exists is left as it is.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { startPostgres } from '@handfast/local-servers';
import { startArpHost } from '../support/arp-host.ts';
import { ROOT } from '../support/command.ts';
import { startSdkAgent } from '../support/sdk-agent.ts';
import { makeHistory } from './history.ts';
import { FIXTURES, type Site, startSite, UNDER_WAY } from './site.ts';
import { leaveUnderWay } from './under-way/history.ts';
import { startNeighbours } from './under-way/neighbours.ts';
import { OPENING_TIME, PARTNER, STAGE, type Stage, stageOf } from './under-way/stage.ts';

const release = resolve(process.argv[2] ?? ROOT);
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
];

/** Those that stay as they are while the work goes on. */
const VIEWS_UNDER_WAY = ['agents', 'agents/payroll/keys', 'approvals', 'pairing-inbox'];

interface Story {
  stage?: Stage;
  views: string[];
  live(site: Site): Promise<object>;
}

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

async function generate(data: string, out: string, story: Story) {
  await writeFile(`${data}/handfast.json`, JSON.stringify({ format: 1, ...SECRETS }));
  if (story.stage) {
    const postgres = await startPostgres(data);
    await story.stage.setClockOf(postgres.url).finally(() => postgres.stop());
  }
  const site = await startSite(data, SECRETS.adminToken, {
    env: story.stage?.env,
    bin: `${release}/bin/handfast.js`,
  });
  try {
    const history = await story.live(site);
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
  await writeFile(`${out}/database.sql`, await dumpOf(data));
  await cp(`${data}/handfast.json`, `${out}/handfast.json`);
}

async function write(name: string, story: Story) {
  const folder = `${FIXTURES}/${name}`;
  if (existsSync(folder)) return console.log(`Kept ${folder}.`);
  const data = await mkdtemp(join(tmpdir(), 'handfast-test-'));
  try {
    await mkdir(`${data}/out`);
    await generate(data, `${data}/out`, story);
    await cp(`${data}/out`, folder, { recursive: true });
    console.log(`Wrote ${folder}.`);
  } finally {
    await rm(data, { recursive: true, force: true });
  }
}

let current: Site;
const agent = await startSdkAgent();
const neighbours = await startNeighbours({ pushStatus: 503 });
const partner = await startArpHost({ api: (path, body) => current.api(path, body) }, PARTNER);
try {
  await write(version, { views: VIEWS, live: (site) => makeHistory(site, agent.url) });

  const stage = stageOf(OPENING_TIME, { neighbours: neighbours.url, partner: partner.url });
  // The partner dates what it signs, so this process steps on the stage too.
  process.env.TEST_STAGE = stage.env.TEST_STAGE;
  createRequire(import.meta.url)(STAGE);
  await write(version + UNDER_WAY, {
    stage,
    views: VIEWS_UNDER_WAY,
    live: (site) => leaveUnderWay((current = site), neighbours, partner),
  });
} finally {
  await Promise.all([agent.stop(), neighbours.stop(), partner.stop()]);
}

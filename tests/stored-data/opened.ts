import { readdirSync, readFileSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { BUS_SERVICES } from '@handfast/contracts';
import { type LocalServer, startPostgres } from '@handfast/local-servers';
import { query } from '@handfast/testing/databases';
import { expect } from 'vitest';
import { copyCluster } from '../support/cluster-template.ts';
import { temporaryFolder } from '../support/gateway.ts';
import { FIXTURES, type Site, startSite } from './site.ts';
import type { Stage } from './under-way/stage.ts';

export const FOLDERS = readdirSync(FIXTURES).filter((name) => !name.startsWith('.'));

/** One folder of stored data, and what must hold of any once today's code has opened it. */
export function fixtureOf(name: string) {
  const folder = `${FIXTURES}/${name}`;
  const read = (file: string) => readFileSync(`${folder}/${file}`, 'utf8');
  const known = JSON.parse(read('known.json'));
  let data: string;
  let postgres: LocalServer;
  let site: Site;
  const replay = async (file: string, ...flags: string[]) =>
    JSON.parse(
      await site.run('audit', 'replay', file, '--key', known.ledgerKey, '--json', ...flags),
    );

  return {
    known,
    read,
    query: (statement: string) => query(postgres.url, statement),

    async open(stage?: Stage) {
      data = await temporaryFolder();
      await copyCluster(data);
      await cp(`${folder}/handfast.json`, `${data}/handfast.json`);
      postgres = await startPostgres(data);
      await stage?.setClockOf(postgres.url);
      await query(postgres.url, read('database.sql'));
      site = await startSite(data, JSON.parse(read('handfast.json')).adminToken, {
        env: {
          DATABASE_URL: postgres.url,
          HANDFAST_KNOWN_CHECKPOINT: `${folder}/checkpoint`,
          ...stage?.env,
        },
      });
      return site;
    },

    async close() {
      await site?.stop();
      await postgres?.stop();
      await rm(data, { recursive: true, force: true });
    },

    async expectViews() {
      for (const [path, view] of Object.entries<object>(known.views))
        expect({ [path]: await site.api(`/v1/${path}`) }).toMatchObject({ [path]: view });
    },

    /** Those that differ from what the logs give. */
    async driftedTables() {
      const drifted = [];
      for (const service of BUS_SERVICES) {
        const { tables } = await site.api(`/v1/services/${service}/rebuild`, { check: true });
        expect(tables.some(({ rows }) => rows > 0)).toBe(true);
        drifted.push(...tables.filter(({ missing, unexpected }) => missing + unexpected > 0));
      }
      return drifted;
    },

    /** Replays the stored export and one of today, and gives how many records have been added. */
    async replayExports() {
      const [file, since] = [`${data}/export.jsonl`, ['--since', `${folder}/checkpoint`]];
      await site.run('audit', 'export', '--out', file, ...since);
      const [old, current] = await Promise.all([
        replay(`${folder}/export.jsonl`),
        replay(file, ...since),
      ]);

      expect(old).toMatchObject({ valid: true, differing: 0, ...known.replay });
      expect(current).toMatchObject({ valid: true, differing: 0, erased: known.replay.erased });
      return current.records - old.records;
    },
  };
}

import { readdirSync, readFileSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { BUS_SERVICES } from '@handfast/contracts';
import { type LocalServer, startPostgres } from '@handfast/local-servers';
import { query } from '@handfast/testing/databases';
import { expect } from 'vitest';
import { copyCluster } from '../support/cluster-template.ts';
import { temporaryFolder } from '../support/gateway.ts';
import { AT_REST, FIXTURES, type Site, startSite } from './site.ts';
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
    folder,
    known,
    read,
    query: (statement: string) => query(postgres.url, statement),

    async open(stage?: Stage) {
      data = await temporaryFolder();
      await copyCluster(data);
      await cp(`${folder}/handfast.json`, `${data}/handfast.json`);
      postgres = await startPostgres(data);
      await stage?.setClockOf(postgres.url);
      // As pg_dump asks: a function may name a table that comes later, or by its search path.
      await query(postgres.url, `set check_function_bodies = off; ${read('database.sql')}`);
      site = await startSite(data, JSON.parse(read('handfast.json')).adminToken, {
        env: {
          DATABASE_URL: postgres.url,
          HANDFAST_KNOWN_CHECKPOINT: `${folder}/checkpoint`,
          ...(stage?.env ?? AT_REST),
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

    /** Archives all that the fixture's export holds, checks the tables, and replays the whole history. */
    async archiveAll() {
      for (const { id } of (await site.api('/v1/legal-holds')).items)
        await site.api(`/v1/legal-holds/${id}/release`, {});
      for (const { id } of (await site.api('/v1/approvals?status=pending')).items)
        await site.api(`/v1/approvals/${id}/refuse`, {});
      for (const { name: witness } of (await site.api('/v1/witnesses')).items)
        await site.api('/v1/witnesses/remove', { witness });
      await site.records({ kind: 'erasure' });
      await query(
        postgres.url,
        `set session_replication_role = replica; delete from policy.event_keys;
        update policy.usage set time = time - interval '400 days';
        update policy.events set time = time - interval '400 days' where data ->> 'spent' is not null`,
      );

      const [first, later] = [`${data}/first.jsonl`, `${data}/later.jsonl`];
      const flags = ['--before', '0s', '--out', first, '--with-inputs', '--json'];
      const { stoppedBy, removed } = JSON.parse(await site.run('audit', 'archive', ...flags));
      expect(stoppedBy).toBeNull();
      expect(removed.events).toBeGreaterThan(known.replay.decisions);
      for (const service of BUS_SERVICES) {
        const { tables } = await site.api(`/v1/services/${service}/rebuild`, { check: true });
        expect(tables.filter(({ missing, unexpected }) => missing + unexpected > 0)).toEqual([]);
      }
      await site.run('audit', 'export', '--out', later);
      const earlier = known.archive ? [`${folder}/${known.archive.file}`] : [];
      return replay(later, first, ...earlier, '--since', `${folder}/export.jsonl`);
    },

    /** Replays the stored export and one of today, and gives how many records have been added. */
    async replayExports(erasedSince = 0) {
      const [file, since] = [`${data}/export.jsonl`, ['--since', `${folder}/checkpoint`]];
      await site.run('audit', 'export', '--out', file, ...since);
      const [old, current] = await Promise.all([
        replay(`${folder}/export.jsonl`),
        replay(file, ...since),
      ]);

      expect(old).toMatchObject({ valid: true, differing: 0, ...known.replay });
      const erased = known.replay.erased + erasedSince;
      expect(current).toMatchObject({ valid: true, differing: 0, erased });
      return current.records - old.records;
    },
  };
}

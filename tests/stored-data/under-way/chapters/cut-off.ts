// An admin's requests that take several commits, and have made only the first.
import assert from 'node:assert/strict';
import { query } from '@handfast/testing/databases';
import pg from 'pg';
import { send } from '../../../support/rpc.ts';
import { until } from '../../../support/until.ts';
import type { Site } from '../../site.ts';
import { NEIGHBOURS } from '../stage.ts';
import { pair } from './pair.ts';

export async function cutOffRequests(site: Site, databaseUrl: string) {
  const { api } = site;
  /** The request is cut off where it waits for the lock. */
  async function cutOff(lock: string, path: string, body: object) {
    const holder = new pg.Client(databaseUrl);
    await holder.connect();
    try {
      await holder.query(`begin; ${lock}`);
      const { rows } = await holder.query('select pg_backend_pid() as pid');
      const cancel = `select pg_cancel_backend(pid) from pg_stat_activity
        where ${rows[0].pid} = any(pg_blocking_pids(pid))`;
      let status = 0;
      void site.request(path, body).then((answer) => ({ status } = answer));
      await until(`${path} has ended`, () => query(databaseUrl, cancel).then(() => status));
      assert(status >= 500, `${path} answered ${status}.`);
    } finally {
      await holder.end();
    }
  }

  await api('/v1/agents', { name: 'shop', owner: 'retail', upstream: `${NEIGHBOURS}/shop` });
  const stolen = await pair(site, 'shop');
  await cutOff('lock table policy.connections in exclusive mode', '/v1/owners/retail/key/rotate', {
    compromised: true,
  });
  const { did, unfinished } = await api('/v1/owners/retail/key');
  assert(unfinished);

  const { agent, bearer } = await pair(site, 'billing');
  const { id: task, metadata } = await send(site.target(agent, bearer), 'forget me');
  await until('the call is in the ledger', async () =>
    (await site.records({ task })).some(({ type }) => type === 'TaskFinished'),
  );
  await cutOff('select from policy.contents for update', '/v1/erasures', { task });

  const pushTokens = `select from tasks.contents where body like '%"sealed"%' for update`;
  await cutOff(pushTokens, '/v1/keys/rewrap', {});
  assert.equal((await api('/v1/keys/master')).rewrap, 'unfinished');
  return { ownerKey: { did, stolen }, erasure: { task, decision: metadata.record_id } };
}

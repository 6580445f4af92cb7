import { writeFile } from 'node:fs/promises';
import { freePort } from '@handfast/local-servers';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { hostWorker, NOW, postJson, reaches } from '../runtimes/support.ts';
import { adminOf } from '../support/admin.ts';
import { run } from '../support/command.ts';
import { type Deployment, startDeployment } from '../support/deployment.ts';
import { eventually } from '../support/eventually.ts';
import { execute, lacks } from '../support/programs.ts';
import { messageOf, rpc, send, stateOf } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';

let site: Deployment;
let agent: SdkAgent;

beforeAll(async () => {
  [site, agent] = await Promise.all([startDeployment(), startSdkAgent()]);
});
afterAll(() => Promise.all([site.stop(), agent.stop()]));

const HALTED = /halted.*signs nothing/;

it.skipIf(lacks('pg_dump', 'pg_restore'))(
  'serves nothing after a restore that lost records, until the operator has dealt with it',
  { timeout: 240_000 },
  async () => {
    const before = await site.serve(['all']);
    await site.ready();
    const [stolen, honest] = [await site.pair(agent.url), await site.pair(agent.url)];
    const task = await send(stolen, 'secret');
    const worker = await hostWorker(site);
    const queued = await send(worker, 'queued', NOW);
    const adminKey = await site.api('/v1/api-keys', { role: 'admin' });
    const agentKey = await site.api('/v1/api-keys', { role: 'agent', agent: stolen.caller });

    const [dump, known] = [`${site.folder}/dump`, `${site.folder}/known.checkpoint`];
    const database = `--dbname=${site.env.DATABASE_URL}`;
    await execute('pg_dump', [database, '--format=custom', `--file=${dump}`]);
    const revoke = async () => {
      await site.api(`/v1/api-keys/${adminKey.id}/revoke`, {});
      await site.api(`/v1/connections/${stolen.connectionId}/revoke`, {});
    };
    await revoke();
    const size = (await site.records()).length;
    await eventually(async () => (await site.api('/v1/audit/sealing')).size).toBeGreaterThanOrEqual(
      size,
    );
    await writeFile(known, (await site.api('/v1/audit/sealing')).checkpoint);
    await before.end('SIGTERM');
    await execute('pg_restore', [database, '--clean', '--single-transaction', dump]);

    // The one service that knows comes last.
    const monitor = `${await freePort()}`;
    const others = ['identity', 'registry', 'policy', 'tasks', 'ingress'];
    const after = await site.serve(others, {
      HANDFAST_MONITOR_PORT: monitor,
      HANDFAST_MAX_SEALING_LAG: '3s',
    });
    const call = (target) => rpc(target, 'SendMessage', { message: messageOf('stolen') });
    expect(await call(stolen)).toMatchObject({ status: 503 });
    const ledger = await site.serve(['ledger'], { HANDFAST_KNOWN_CHECKPOINT: known });

    const baseUrl = `${site.publicUrl}/id/${stolen.caller}/peers/${stolen.callee}/`;
    const parties = { from: stolen.caller, to: stolen.callee, message: messageOf('stolen') };
    const answers = [
      await call(stolen),
      await rpc(stolen, 'GetTask', { id: task.id }),
      await call({ baseUrl, bearer: agentKey.key }),
      await postJson(`${stolen.baseUrl}didcomm`, '', {}),
      await postJson(`${site.publicUrl}/worker/poll`, worker.key, {}),
      await postJson(`${site.adminUrl}/v1/calls`, agentKey.key, parties),
      await site.request('/v1/calls', parties),
      await adminOf(site.adminUrl, adminKey.key).request('/v1/agents'),
    ];
    const cookie = `handfast-session-${site.env.HANDFAST_ADMIN_PORT}=any`;
    for (const url of [`${site.adminUrl}/v1/agents`, `${site.adminUrl}/readyz`]) {
      const response = await fetch(url, { headers: { cookie } });
      answers.push({ status: response.status, body: await response.json() });
    }
    for (const answer of answers)
      expect([answer.status, JSON.stringify(answer)]).toEqual([503, expect.stringMatching(HALTED)]);
    const env = { HANDFAST_URL: site.adminUrl, HANDFAST_TOKEN: site.env.HANDFAST_ADMIN_TOKEN };
    expect(await run(['doctor', '--json'], { env })).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(HALTED),
    });
    expect(await site.run('doctor', 'ledger', '--json')).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(HALTED),
    });
    expect(after.output.stderr).toMatch(HALTED);
    const monitored = (path: string) => fetch(`http://127.0.0.1:${monitor}/${path}`);
    expect(await (await monitored('metrics')).text()).toMatch(/^handfast_halted\{.*\} 1$/m);
    expect((await monitored('readyz')).status).toBe(200);
    expect((await fetch(`${site.publicUrl}/ledger/key`)).status).toBe(200);

    // With another runtime, the queued message would be delivered at once.
    await site.api(`/v1/agents/${worker.callee}/refresh`, { upstream: agent.url });
    await revoke();
    expect(JSON.stringify(agent.requests)).not.toMatch(/stolen|queued/);

    await site.api('/v1/audit/origins', {});
    await site.ready();
    const stateOn = (target) => async () => stateOf((await call(target)).result?.task);
    await eventually(stateOn(honest)).toBe('COMPLETED');
    await eventually(stateOn(stolen)).toBe('AUTH_REQUIRED');
    await reaches(worker, queued.id, 'COMPLETED');
    expect(await site.records()).toContainEqual(
      expect.objectContaining({ type: 'SealingStopped', data: { status: 'forked' } }),
    );

    // A ledger that goes away later halts nothing, and stops calls only once it is too far behind.
    await ledger.end('SIGTERM');
    await eventually(async () => (await call(honest)).error?.message).toMatch(/MAX_SEALING_LAG/);
    await reaches(worker, queued.id, 'COMPLETED');
  },
);

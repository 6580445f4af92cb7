// docs/guides/upgrade.md, followed with the real 0.1.0 on both sides.
import { cp, writeFile } from 'node:fs/promises';
import { connectionOptions } from '@handfast/bus';
import { BUS_SERVICES, tapStreamOf } from '@handfast/contracts';
import { query } from '@handfast/testing/databases';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { afterAll, assert, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { type Provisioned, startProvisioned } from '../operations/provisioned.ts';
import { act, fateOf, show } from '../renewal/scenes.ts';
import { adminOf, type Pairing, uniqueName } from '../support/admin.ts';
import { ROOT, run } from '../support/command.ts';
import { eventually } from '../support/eventually.ts';
import { check } from '../support/evidence.ts';
import { type Gateway, startGateway } from '../support/gateway.ts';
import { execute, lacks } from '../support/programs.ts';
import { getTask, messageOf, rpc, send, stateOf } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { commandOf, lacksHistoryOf } from './released.ts';

type Side = Pick<Gateway, 'api'>;
type Line = Awaited<ReturnType<typeof pair>>;

const BUILD_TIMEOUT_MS = 600_000;

let released: string;
let ours: Provisioned;
let partner: Gateway;
let agent: SdkAgent;

/** Our gateway's command line, from today's release unless another is given. */
async function command(words: string[], bin?: string) {
  const { HANDFAST_ADMIN_PORT: port, HANDFAST_ADMIN_TOKEN: token } = ours.envOf('ingress');
  const env = { HANDFAST_URL: `http://127.0.0.1:${port}`, HANDFAST_TOKEN: token };
  const { status, stdout, stderr } = await run(words, { env, bin });
  if (status !== 0) throw new Error(`handfast ${words.join(' ')}: ${stdout}${stderr}`);
  return stdout;
}

const inboxOf = async ({ api }: Side, name: string) =>
  (await api(`/v1/pairing-inbox?agent=${name}`)).items;

/** The callee's gateway sends terms to the caller's, where a person accepts them. */
async function agree(provider: Side, customer: Side, callee: any, caller: any, terms = {}) {
  const offer = { agent: callee.name, peer: caller.did, send: true, ...terms };
  await provider.api('/v1/connections', offer);
  await eventually(() => inboxOf(customer, caller.name)).toHaveLength(1);
  const [{ invitation }] = await inboxOf(customer, caller.name);
  const { connectionId, bearer } = await customer.api('/v1/invitations/accept', { invitation });
  await eventually(() => show(provider, connectionId)).toMatchObject({ status: 'active' });
  return { provider, customer, callee, caller, connectionId, bearer, baseUrl: callee.baseUrl };
}

async function pair(provider: Side, customer: Side) {
  const [callee, caller] = await Promise.all([
    provider.api('/v1/agents', { name: uniqueName('agent'), upstream: agent.url }),
    customer.api('/v1/agents', { name: uniqueName('caller') }),
  ]);
  return agree(provider, customer, callee, caller);
}

const renew = ({ provider, customer, callee, caller, connectionId }: Line) =>
  agree(provider, customer, callee, caller, { replaces: connectionId });

/** Through both gateways. */
const call = ({ customer, caller, callee }: Line, text = 'hello', rest = {}) =>
  customer.api('/v1/calls', { from: caller.name, to: callee.did, message: messageOf(text, rest) });

describe.skipIf(lacksHistoryOf('0.1.0') || lacks('openssl', 'pg_dump'))('from 0.1.0', () => {
  let running: Record<string, Awaited<ReturnType<Provisioned['serve']>>>;
  let local: Pairing;
  let supervised: Pairing;
  let lines: Record<'inbound' | 'outbound' | 'revokedMeanwhile' | 'kept', Line>;
  let tasks: Record<'done' | 'asking' | 'held' | 'inbound' | 'outbound', any>;
  let auditorKey: string;
  let ledgerKey: string;
  const file = (name: string) => `${ours.folder}/${name}`;

  beforeAll(async () => void (released = await commandOf('0.1.0')), BUILD_TIMEOUT_MS);

  beforeAll(async () => {
    [ours, partner, agent] = await Promise.all([
      startProvisioned(released),
      // With no poll, it can learn of a revocation only from our notice.
      startGateway({ bin: released, env: { HANDFAST_REVOCATION_POLL: 'off' } }),
      startSdkAgent(),
    ]);
    await run(['migrate'], { env: ours.files.migrate, bin: released });
    running = await ours.serveAll(released);

    local = await ours.pair(agent.url);
    const obligations = [{ type: 'require_principal_confirmation' }];
    supervised = await ours.connect(local.callee, { obligations });
    lines = {
      inbound: await pair(ours, partner),
      outbound: await pair(partner, ours),
      kept: await pair(partner, ours),
      revokedMeanwhile: await pair(partner, ours),
    };
    tasks = {
      done: await send(local, 'hello'),
      asking: await send(local, 'ask'),
      held: await send(supervised, 'held', { returnImmediately: true }),
      inbound: await call(lines.inbound, 'ask'),
      outbound: await call(lines.outbound, 'ask'),
    };
    ({ key: auditorKey } = await ours.api('/v1/api-keys', { role: 'auditor' }));
    ({ key: ledgerKey } = await ours.api('/v1/audit/key'));
    await command(['audit', 'export', '--out', file('before.jsonl')], released);
    await writeFile(file('checkpoint'), (await ours.api('/v1/audit/sealing')).checkpoint);
  }, 240_000);

  // The steps of the guide.
  beforeAll(async () => {
    await Promise.all(Object.values(running).map((service) => service.end('SIGTERM')));
    await act(partner, lines.revokedMeanwhile.connectionId, 'revoke');
    const { migrate } = ours.files;
    const dump = ['--format=custom', `--file=${file('handfast.dump')}`];
    await execute('pg_dump', [`--dbname=${migrate.DATABASE_URL}`, ...dump]);

    await ours.provision();
    await ours.createRoles();
    await ours.restartNats();
    const { status, stderr } = await run(['migrate'], { env: ours.files.migrate });
    assert.equal(status, 0, stderr);
    await ours.serveAll();
  }, 240_000);

  afterAll(() => Promise.all([ours?.stop(), partner?.stop(), agent?.stop()]));

  it('passes the doctor, and is closed to 0.1.0', async () => {
    const { findings } = JSON.parse(await command(['doctor', '--json']));
    const problems = findings.filter(({ status }) => status !== 'pass');
    expect(problems).toMatchObject([{ check: 'witnesses', status: 'warn' }]);
    await expect(ours.serve('policy', released)).rejects.toThrow(/newer .*migration/is);
  });

  it('reads old tasks, goes on with open ones, and takes old bearers and keys', async () => {
    expect(await getTask(local, tasks.done.id)).toMatchObject(tasks.done);
    const message = messageOf('this one', { taskId: tasks.asking.id });
    expect(stateOf((await rpc(local, 'SendMessage', { message })).result.task)).toBe('COMPLETED');
    await ours.api(`/v1/approvals/${tasks.held.metadata.record_id}/approve`, {});
    await eventually(async () => stateOf(await getTask(supervised, tasks.held.id))).toBe(
      'COMPLETED',
    );
    expect(await fateOf(local)).toBe('COMPLETED');

    const auditor = adminOf(
      `http://127.0.0.1:${ours.envOf('ingress').HANDFAST_ADMIN_PORT}`,
      auditorKey,
    );
    expect(await auditor.api(`/v1/tasks/${tasks.done.id}`)).toMatchObject({ id: tasks.done.id });
    expect(await command(['connection', 'list'], released)).toContain(local.connectionId);
  });

  describe('with a partner that is still on 0.1.0', () => {
    it('hears of what it revoked during the upgrade', async () => {
      const { connectionId } = lines.revokedMeanwhile;
      await eventually(() => show(ours, connectionId), { timeout: 50_000 }).toMatchObject({
        status: 'revoked',
      });
    });

    describe.each([
      ['the partner calls us', 'inbound'],
      ['we call the partner', 'outbound'],
    ] as const)('where %s', (_, way) => {
      it('the old connection goes on, with its open task', async () => {
        const line = lines[way];
        const answered = await call(line, 'this one', { taskId: tasks[way].id });
        expect([answered.id, stateOf(answered)]).toEqual([tasks[way].id, 'COMPLETED']);
        expect([stateOf(await call(line)), await fateOf(line)]).toEqual(['COMPLETED', 'COMPLETED']);
      });

      it('that is renewed, and the caller hears of its revocation', async () => {
        const renewed = await renew(lines[way]);
        expect([stateOf(await call(renewed)), await fateOf(lines[way])]).toEqual([
          'COMPLETED',
          'connection_revoked',
        ]);
        await expectRevocation(renewed, renewed.provider, renewed.customer);
      });

      it("new agents pair and call, and the callee hears of the caller's revocation", async () => {
        const line = await pair(lines[way].provider, lines[way].customer);
        expect(stateOf(await call(line))).toBe('COMPLETED');
        await expectRevocation(line, line.customer, line.provider);
      });
    });

    async function expectRevocation(line: Line, by: Side, heardBy: Side) {
      await act(by, line.connectionId, 'revoke');
      await eventually(() => show(heardBy, line.connectionId)).toMatchObject({ status: 'revoked' });
      expect(await fateOf(line)).toBe('connection_revoked');
    }

    it("we can rotate its bearer but not ours, and calls go on past a new owner's key", async () => {
      const [inbound, outbound] = await Promise.all([pair(ours, partner), pair(partner, ours)]);
      await act(ours, inbound.connectionId, 'rotation');
      expect(await fateOf(inbound)).toBe('connection_revoked');
      const [{ invitation }] = await inboxOf(partner, inbound.caller.name);
      await partner.api('/v1/invitations/accept', { invitation });
      await expect(act(ours, outbound.connectionId, 'rotation')).rejects.toThrow(/suspend/i);

      // It takes the new key's invitation only once its copy of our documents has expired.
      for (const { name } of [inbound.callee, outbound.caller])
        await ours.api(`/v1/owners/${name}/key/rotate`, {});
      for (const line of [inbound, outbound]) expect(stateOf(await call(line))).toBe('COMPLETED');
      await eventually(() => inboxOf(partner, outbound.callee.name)).toMatchObject([
        { kind: 'request' },
      ]);
    });
  });

  it('has one ledger, which replays across the upgrade', async () => {
    const since = ['--since', file('checkpoint')];
    await command(['audit', 'export', '--out', file('after.jsonl'), ...since]);
    const [before, after] = await Promise.all([
      check('replay', file('before.jsonl'), ledgerKey),
      check('replay', file('after.jsonl'), ledgerKey, ...since),
    ]);
    for (const replay of [before, after])
      expect(replay).toMatchObject({ valid: true, differing: 0, reproduced: replay.decisions });
    expect([before.decisions > 0, after.decisions > before.decisions]).toEqual([true, true]);
  });

  it('feeds the taps that 0.1.0 made, each event once, and NATS refuses it nothing', async () => {
    const nats = await connect(connectionOptions(ours.files.policy.NATS_URL, 'policy'));
    onTestFinished(() => nats.close());
    const { streams } = await jetstreamManager(nats, { checkAPI: false });
    const surplus = async () => {
      const [{ state }, [{ events }]] = await Promise.all([
        streams.info(tapStreamOf('policy')),
        query(ours.files.policy.DATABASE_URL, 'select count(*)::int as events from policy.events'),
      ]);
      return state.messages - events;
    };
    await eventually(surplus).toBe(0);
    expect(ours.nats.log).not.toContain('Violation');
  });

  it('has the tables that its logs give', async () => {
    for (const service of BUS_SERVICES) {
      const { tables } = await ours.api(`/v1/services/${service}/rebuild`, { check: true });
      expect(tables.filter(({ missing, unexpected }) => missing + unexpected > 0)).toEqual([]);
    }
  });

  it('is witnessed once the partner has upgraded its `up` too', async () => {
    const line = lines.kept;
    await partner.process.end('SIGTERM');
    await cp(partner.data, file('backup'), { recursive: true });
    await partner.restart('SIGTERM', {}, `${ROOT}/bin/handfast.js`);
    expect(stateOf(await call(line))).toBe('COMPLETED');
    await eventually(async () => (await partner.api('/v1/witness/logs')).items).toMatchObject([
      { source: 'partner', status: 'consistent' },
    ]);
  }, 240_000);
});

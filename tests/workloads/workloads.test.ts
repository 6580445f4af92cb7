import { SendMessageRequest, TaskState } from '@a2a-js/sdk';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startReceiver } from '../a2a/receiver.ts';
import { openStream } from '../a2a/sse.ts';
import { adminOf, uniqueName } from '../support/admin.ts';
import { clientOf } from '../support/clients.ts';
import { eventually } from '../support/eventually.ts';
import { exportOf } from '../support/evidence.ts';
import { listen } from '../support/listener.ts';
import { startLoad } from '../support/load.ts';
import { getTask, messageOf, rpc, send, stateOf, textOf } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { type SharedGateway, sharedGateway } from '../support/shared-gateway.ts';
import { type Issuer, startIssuer } from './issuer.ts';
import { pushesOwedFor } from './pushes.ts';

let gateway: SharedGateway;
let agent: SdkAgent;
let provider: Issuer;

beforeAll(async () => {
  [gateway, agent, provider] = await Promise.all([sharedGateway(), startSdkAgent(), startIssuer()]);
});
afterAll(() => Promise.all([agent.stop(), provider.stop()]));

/** A connection whose caller the workload `desk` stands for, under an issuer of its own. */
async function sceneOf(from = provider, grant = {}) {
  const [pairing, name] = [await gateway.pair(agent.url, grant), uniqueName('corp')];
  const identity = { issuer: name, subject: 'desk' };
  const owner = (await gateway.api(`/v1/agents/${pairing.caller}`)).owner.name;
  const owners = { [owner]: ['desk'] };
  await gateway.api(`/v1/issuers/${name}`, { issuer: from.url, audience: name, owners });
  const { key } = await gateway.api('/v1/api-keys', { role: 'owner', owner });
  await adminOf(gateway.adminUrl, key).api(`/v1/agents/${pairing.caller}/identities`, identity);
  const as = async (workload: string, audience = name) => ({
    baseUrl: pairing.baseUrl,
    bearer: await from.tokenOf(workload, audience),
  });
  const desk = await as('desk');
  const peerUrl = `${gateway.publicUrl}/id/${pairing.caller}/peers/${pairing.callee}/`;
  return { pairing, name, identity, as, desk, atPeers: { ...desk, baseUrl: peerUrl } };
}
type Scene = Awaited<ReturnType<typeof sceneOf>>;

it('narrows an issuer together with its identities, or not at all', async () => {
  const { name, desk } = await sceneOf();
  const narrow = (more = {}) => gateway.request(`/v1/issuers/${name}`, { owners: {}, ...more });
  const before = await gateway.api(`/v1/issuers/${name}`);
  expect((await narrow({ dryRun: true })).body.warnings[0]).toContain('would lose desk');

  const session = await gateway.session();
  onTestFinished(() => session.end());
  await session.query(`
    create function policy.no_space() returns trigger language plpgsql as $$ begin raise disk_full; end $$;
    create trigger no_space before delete on policy.identities for each row execute function policy.no_space()`);
  const failed = await narrow();
  await session.query('drop function policy.no_space cascade');
  expect(failed.status).toBe(503);
  expect(await gateway.api(`/v1/issuers/${name}`)).toEqual(before);

  expect((await narrow({ ifSetAt: before.setAt })).body.warnings[0]).toContain('has lost desk');
  expect((await gateway.api(`/v1/identities?issuer=${name}`)).items).toEqual([]);
  expect(stateOf(await send(desk, 'withdrawn'))).not.toBe('COMPLETED');
});

describe("a workload's token", () => {
  let scene: Scene;
  beforeAll(async () => void (scene = await sceneOf()));

  it.each(['desk', 'atPeers'] as const)('serves the official client (%s)', async (way) => {
    const request = SendMessageRequest.fromJSON({ message: messageOf(way) });
    const task: any = await (await clientOf(scene[way])).sendMessage(request);
    expect(task.status.state).toBe(TaskState.TASK_STATE_COMPLETED);
    expect(JSON.stringify(agent.requests)).not.toContain(scene.desk.bearer.split('.')[2]);
    // The task is the connection's, whichever credential asks.
    expect(textOf(await getTask(scene.pairing, task.id))).toBe(`echo: ${way}`);

    const key = `workload:${scene.name}:desk`;
    const [decision] = await gateway.records({ task: task.id, kind: 'decision' });
    expect(decision).toMatchObject({ actor: key, client: { credential: key } });
    const { inputs } = await gateway.api(`/v1/audit/decisions/${decision.id}`);
    expect(inputs.proof).toEqual({ method: 'workload', check: 'valid', key });
  });

  it('is named in the record of what it read', async () => {
    await getTask(scene.desk, (await send(scene.pairing, 'by bearer')).id);
    const query = { connection: scene.pairing.connectionId, kind: 'read' };
    await eventually(() => gateway.records(query)).toContainEqual(
      expect.objectContaining({ actor: `workload:${scene.name}:desk` }),
    );
  });

  it('repeats a message that the token before it sent, without a second delivery', async () => {
    const params = { message: messageOf('only once') };
    const first = await rpc(scene.desk, 'SendMessage', params);
    const again = await rpc(await scene.as('desk'), 'SendMessage', params);
    expect(again.result.task.id).toBe(first.result.task.id);
    expect(agent.texts().filter((text) => text === 'only once')).toHaveLength(1);
  });

  it('is refused for another audience, for no agent, and in the name of another', async () => {
    const [foreign, stray] = [await scene.as('desk', 'elsewhere'), await scene.as('stray')];
    expect(textOf(await send(foreign, 'no'))).toContain('(workload_token_invalid)');
    expect(textOf(await send(stray, 'no'))).toContain('(identity_unknown)');

    const { callee, caller } = scene.pairing;
    const statusAt = async (path: string, { bearer }: { bearer: string }) =>
      (await rpc({ baseUrl: `${gateway.publicUrl}/id/${path}/`, bearer }, 'ListTasks', {})).status;
    expect(await statusAt(`${caller}/peers/${callee}`, stray)).toBe(401);
    expect(await statusAt(`${callee}/peers/${caller}`, scene.desk)).toBe(403);
    expect(await statusAt((await gateway.pair(agent.url)).callee, scene.desk)).toBe(401);
    const headers = { authorization: `Bearer ${scene.desk.bearer}` };
    expect((await fetch(`${gateway.adminUrl}/v1/session`, { headers })).status).toBe(401);
    expect(agent.texts()).not.toContain('no');
  });

  it('is refused once its issuer asks for another audience, although it was verified', async () => {
    const { name, desk } = await sceneOf();
    expect(stateOf(await send(desk, 'before'))).toBe('COMPLETED');
    await gateway.api(`/v1/issuers/${name}`, { audience: `${name}-2` });
    expect(textOf(await send(desk, 'after'))).toContain('(workload_token_invalid)');
  });

  it('has a connection signed from an agreement, and reaches a peer elsewhere', async () => {
    const [callee, caller] = [uniqueName('callee'), uniqueName('caller')];
    const { baseUrl } = await gateway.api('/v1/agents', {
      name: callee,
      upstream: agent.url,
      owner: callee,
    });
    await gateway.api('/v1/agents', { name: caller, owner: caller });
    await gateway.api(`/v1/agents/${caller}/identities`, { ...scene.identity, subject: 'batch' });
    const { bearer } = await scene.as('batch');
    expect(textOf(await send({ baseUrl, bearer }, 'no'))).toContain('(not_connected)');
    await gateway.api(`/v1/agreements/${callee}`, {
      agents: { owner: callee },
      peers: { owner: caller },
    });
    expect(stateOf(await send({ baseUrl, bearer }, 'agreed'))).toBe('COMPLETED');

    const peer = await gateway.api('/v1/peers', { agent: caller, url: agent.url });
    expect(textOf(await send({ baseUrl: peer.baseUrl, bearer }, 'far'))).toBe('echo: far');
    expect(JSON.stringify(agent.requests)).not.toContain(bearer.split('.')[2]);
  });

  it('has no held call delivered once its identity is removed, even if that is approved', async () => {
    const obligations = [{ type: 'require_principal_confirmation', params: {} }];
    const { pairing, desk, identity } = await sceneOf(provider, { obligations });
    const { id } = await send(desk, 'held', { returnImmediately: true });
    await gateway.api(`/v1/agents/${pairing.caller}/identities/remove`, identity);
    const [held] = (await gateway.api(`/v1/approvals?connection=${pairing.connectionId}`)).items;
    await gateway.api(`/v1/approvals/${held.id}/approve`, {});
    await eventually(async () => stateOf(await getTask(pairing, id))).toBe('CANCELED');
    expect(agent.texts()).not.toContain('held');
  });

  it('leaves decisions that replay offline', async () => {
    const exported = await exportOf(gateway, '--connection', scene.pairing.connectionId);
    expect(await exported.replay()).toMatchObject({ status: 0, reproduced: 4, differing: 0 });
  });
});

describe.concurrent.each<[string, (scene: Scene) => Promise<unknown>]>([
  [
    'an identity',
    ({ pairing, identity }) =>
      gateway.api(`/v1/agents/${pairing.caller}/identities/remove`, identity),
  ],
  ['an issuer', ({ name }) => gateway.api(`/v1/issuers/${name}/remove`, {})],
  ["its owner's pattern", ({ name }) => gateway.api(`/v1/issuers/${name}`, { owners: {} })],
])('removing %s', (what, remove) => {
  it("stops its calls, reads, streams, pushes and work, and no other credential's", async ({
    onTestFinished,
  }) => {
    const scene = await sceneOf();
    const { pairing, desk, atPeers } = scene;
    const hold = (target: typeof desk, whose: string) =>
      send(target, `hold ${whose} ${what}`, { returnImmediately: true });
    const [own, viaPeers, other] = [
      await hold(desk, 'own'),
      await hold(atPeers, 'peers'),
      await hold(pairing, 'other'),
    ];
    const stream = await openStream(desk, 'SubscribeToTask', { id: other.id });
    await stream.first();
    const receiver = await startReceiver();
    onTestFinished(() => receiver.stop());
    for (const [token, target] of Object.entries({ desk, atPeers, pairing })) {
      const config = { taskId: other.id, url: receiver.url, token };
      expect((await rpc(target, 'CreateTaskPushNotificationConfig', config)).status).toBe(200);
    }
    const load = startLoad(desk, 2);
    await eventually(() => load.answered.length).toBeGreaterThan(4);

    await remove(scene);

    const delivered = new Set(agent.texts());
    const answered = load.answered.length;
    for (const target of [desk, atPeers])
      expect((await rpc(target, 'GetTask', { id: other.id })).status).toBe(401);
    await eventually(() => load.answered.length).toBeGreaterThan(answered + 4);
    await load.stop();
    const late = new Set(agent.texts().filter((text) => !delivered.has(text)));
    expect(load.answered.filter(({ text }) => late.has(text))).toEqual([]);

    expect(JSON.stringify((await stream.read()).at(-1))).toContain('identity_unknown');
    for (const { id } of [own, viaPeers])
      await eventually(async () => stateOf(await getTask(pairing, id))).toBe('CANCELED');
    agent.release(`hold other ${what}`);
    await eventually(async () => stateOf(await getTask(pairing, other.id))).toBe('COMPLETED');
    await eventually(() => pushesOwedFor(gateway, other.id)).toBe(0);
    const tokens = receiver.posts.map(({ headers }) => headers['x-a2a-notification-token']);
    expect(new Set(tokens)).toEqual(new Set(['pairing']));

    await gateway.api(`/v1/issuers/${scene.name}`, { issuer: provider.url, audience: scene.name });
    expect(textOf(await send(desk, 'back?'))).toContain('(identity_unknown)');
  });
});

describe("an issuer's keys", () => {
  async function ownScene() {
    const from = await startIssuer();
    onTestFinished(() => from.stop());
    return { from, ...(await sceneOf(from)) };
  }

  it('are fetched once more for a rotation, and not for each unknown key', async () => {
    const { from, as, desk } = await ownScene();
    expect(stateOf(await send(desk, 'old key'))).toBe('COMPLETED');
    const before = from.state.keyFetches;

    await from.rotate();
    const rotated = await as('desk');
    expect(stateOf(await send(rotated, 'new key'))).toBe('COMPLETED');
    const [, ...rest] = rotated.bearer.split('.');
    const strangers = Array.from({ length: 20 }, (_, kid) => {
      const header = Buffer.from(JSON.stringify({ alg: 'RS256', kid: `${kid}` }));
      return send({ ...desk, bearer: [header.toString('base64url'), ...rest].join('.') }, 'no');
    });
    expect(new Set((await Promise.all(strangers)).map(stateOf))).toEqual(
      new Set(['AUTH_REQUIRED']),
    );
    expect(from.state.keyFetches).toBe(before + 1);
    expect(textOf(await send(desk, 'withdrawn key'))).toContain('(workload_token_invalid)');
  });

  it('are found by RFC 8414 at a server that refuses every other path', async () => {
    const { publicKey, privateKey } = await generateKeyPair('ES256');
    const server = await listen(({ url }, response) => {
      const document = documents[url!];
      response.writeHead(document ? 200 : 403).end(JSON.stringify(document));
    });
    onTestFinished(() => server.stop());
    const url = `${server.url}/tenant`;
    const documents: Record<string, object> = {
      '/.well-known/oauth-authorization-server/tenant': { issuer: url, jwks_uri: `${url}/keys` },
      '/tenant/keys': { keys: [await exportJWK(publicKey)] },
    };
    const tokenOf = (sub: string, aud: string) =>
      new SignJWT({ iss: url, sub, aud })
        .setProtectedHeader({ alg: 'ES256' })
        .setExpirationTime('10m')
        .sign(privateKey);
    const { desk } = await sceneOf({ ...provider, url, tokenOf });
    expect(stateOf(await send(desk, 'found'))).toBe('COMPLETED');
  });

  it('that cannot be had are a retryable outage, which ends by itself', async () => {
    const { from, name, desk, atPeers } = await ownScene();
    from.state.isDown = true;
    expect((await gateway.api(`/v1/issuers/${name}`, {})).warnings).toContainEqual(
      expect.stringContaining('cannot be had'),
    );
    for (const target of [desk, atPeers]) {
      const { status, error } = await rpc(target, 'SendMessage', { message: messageOf('down') });
      expect([status, error.data[0].metadata.retryable]).toEqual([503, 'true']);
      expect(error.message).not.toContain(from.url);
    }
    from.state.isDown = false;
    await eventually(async () => (await rpc(desk, 'ListTasks', {})).status).toBe(200);
  });
});

import { generateKeyPairSync } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { SendMessageRequest } from '@a2a-js/sdk';
import { toMultibase } from '@handfast/arp';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { adminOf } from '../support/admin.ts';
import { clientOf } from '../support/clients.ts';
import { eventually } from '../support/eventually.ts';
import { exportOf } from '../support/evidence.ts';
import { temporaryFolder } from '../support/gateway.ts';
import { getTask, messageOf, rpc, send, stateOf, type Target } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { type SharedGateway, sharedGateway } from '../support/shared-gateway.ts';
import { teamsOn } from './teams.ts';

let gateway: SharedGateway;
let agent: SdkAgent;
beforeAll(async () => {
  [gateway, agent] = await Promise.all([sharedGateway(), startSdkAgent()]);
});
afterAll(() => agent.stop());

async function scene(terms?: object, labels?: object) {
  const teams = teamsOn(gateway, agent.url);
  const [billing, desk] = await Promise.all([teams.callee(), teams.caller({ labels })]);
  if (terms) await teams.agree(terms);
  return { ...teams, billing, desk };
}

/** `COMPLETED`, or why it was refused. */
async function outcomeOf(target: Target): Promise<string> {
  const { result } = await rpc(target, 'SendMessage', { message: messageOf('hi') });
  return result.task.metadata?.reason ?? stateOf(result.task);
}

async function pairExplicitly(callee: any, caller: any, grant: object = {}) {
  const between = { agent: callee.name, peer: caller.name, ...grant };
  const { invitation } = await gateway.api('/v1/connections', between);
  return gateway.api('/v1/invitations/accept', { invitation });
}

const ownerKeyOf = async (owner: string) =>
  adminOf(gateway.adminUrl, (await gateway.api('/v1/api-keys', { role: 'owner', owner })).key);

const NOTHING = 'permit (principal, action, resource) when { false };';

describe.concurrent('an agreement', () => {
  it('is signed on first use, once, with a call by an agent key as consent', async () => {
    const { billing, desk, agree, name, finance, support } = await scene();
    expect(await outcomeOf(desk.at(billing))).toBe('not_connected');
    await gateway.json('agreement', 'set', name, '--agents', finance, '--peers', support);
    expect(await desk.canCall(billing)).toMatchObject({ allowed: true, agreement: name });
    expect(await desk.connections()).toEqual([]);

    const ways = [desk.at(billing), desk.via(billing.name)];
    const outcomes = await Promise.all(ways.flatMap((way) => [1, 2, 3].map(() => outcomeOf(way))));
    expect(outcomes).toEqual(Array(6).fill('COMPLETED'));
    const client = await clientOf(desk.at(billing));
    await client.sendMessage(
      SendMessageRequest.fromJSON({ message: messageOf('by a stock client') }),
    );
    expect(agent.texts()).toContain('by a stock client');
    expect(JSON.stringify(agent.requests)).not.toContain(desk.at(billing).bearer);

    const [connection, ...others] = await desk.connections();
    expect(others).toEqual([]);
    expect(connection).toMatchObject({
      agreement: name,
      purpose: `A2A calls (agreement ${name})`,
      issuer: billing.owner.did,
      countersigner: desk.owner.did,
    });
    const { connectionId } = connection;
    await eventually(() => gateway.records({ connection: connectionId })).toContainEqual(
      expect.objectContaining({
        type: 'ConnectionAccepted',
        actor: desk.keyId,
        data: expect.objectContaining({ consent: 'call' }),
      }),
    );
    const { bearer } = await gateway.api(`/v1/connections/${connectionId}/token`, {});
    await agree({ purpose: 'Other terms' });
    expect(await desk.connections()).toHaveLength(2);
    expect(await outcomeOf({ baseUrl: billing.baseUrl, bearer })).toBe('COMPLETED');

    const { key } = await gateway.api('/v1/api-keys', { role: 'owner', owner: support });
    expect(await outcomeOf({ baseUrl: billing.baseUrl, bearer: key })).toBe('key_invalid');
    await gateway.api(`/v1/api-keys/${desk.keyId}/revoke`, {});
    expect(await outcomeOf(desk.at(billing))).toBe('key_invalid');
  });

  it('selects by name and label within an owner, and stops an agent that leaves', async () => {
    const { billing, desk, agree, callee, caller, finance, support } = await scene();
    const labels = { tier: 'front' };
    const [ledger, outsider] = await Promise.all([callee(), caller({ owner: finance, labels })]);
    await agree({
      agents: { owner: finance, names: [billing.name] },
      peers: { owner: support, labels },
    });
    expect(await outcomeOf(desk.at(billing))).toBe('not_connected');
    expect(await outcomeOf(outsider.at(billing))).toBe('not_connected');

    expect((await gateway.json('agent', 'label', desk.name, 'Tier=front')).labels).toEqual(labels);
    expect(await outcomeOf(desk.at(ledger))).toBe('not_connected');
    const task = await send(desk.at(billing), 'hold leaver', { returnImmediately: true });
    await eventually(() => agent.isHolding('hold leaver')).toBe(true);

    await gateway.api(`/v1/agents/${desk.name}/labels`, { labels: {} });
    expect(await desk.connections()).toMatchObject([
      { status: 'revoked', reason: 'agreement_ended' },
    ]);
    expect(await getTask(desk.at(billing), task.id)).toBeUndefined();
    await eventually(async () => (await gateway.api(`/v1/tasks/${task.id}`)).state).toMatch(
      /CANCELED/i,
    );
    const refused = await gateway.run(
      'can-call',
      '--from',
      desk.name,
      '--to',
      billing.name,
      '--json',
    );
    expect([refused.status, JSON.parse(refused.stdout).reason]).toEqual([1, 'not_connected']);

    const [left] = await desk.connections();
    await gateway.api(`/v1/agents/${desk.name}/labels`, { labels });
    expect(await outcomeOf(desk.at(billing))).toBe('COMPLETED');

    // An operator who knows only the earlier connection stops the pair all the same.
    await gateway.api(`/v1/connections/${left.connectionId}/revoke`, {});
    expect(await desk.connections()).toMatchObject([
      { reason: 'pair_stopped' },
      { reason: 'user_requested' },
    ]);
    expect(await outcomeOf(desk.at(billing))).toBe('connection_revoked');
  });

  it('renews terms that run out, and keeps running work and open questions', async () => {
    const { billing, desk, callee } = await scene({ lifetimeSeconds: 3 });
    const ledger = await callee();
    const waiting = send(desk.at(billing), 'hold past expiry');
    const asked = await send(desk.at(ledger), 'ask');
    await eventually(() => agent.isHolding('hold past expiry')).toBe(true);
    const firsts = (await desk.connections()).filter(({ replaces }) => !replaces);
    const expiry = Math.max(...firsts.map(({ expires }) => Date.parse(expires)));
    await eventually(Date.now).toBeGreaterThan(expiry);

    const listed = async (filter: string) =>
      (await gateway.api(`/v1/connections?caller=${desk.name}&${filter}`)).items;
    expect(await listed('status=active')).toMatchObject([
      { status: 'active' },
      { status: 'active' },
    ]);
    await eventually(() => listed(`agent=${billing.name}&status=revoked`)).not.toEqual([]);
    expect(await listed('expiresBefore=2999-01-01T00:00:00Z')).toEqual([]);
    agent.release('hold past expiry');
    const message = messageOf('this one', { taskId: asked.id });
    const { result } = await rpc(desk.at(ledger), 'SendMessage', { message });
    expect([await waiting, result.task].map(stateOf)).toEqual(['COMPLETED', 'COMPLETED']);
  });

  it('gives way to an explicit connection, and to an agreement that comes first by name', async () => {
    const { billing, desk, agree, name } = await scene({});
    await outcomeOf(desk.at(billing));
    expect((await agree({ policy: NOTHING }, `z-${name}`)).warnings).toEqual([
      expect.stringContaining(`${name} applies and z-${name} does not`),
    ]);
    const apart = { peers: { owner: desk.owner.name, names: ['another'] } };
    expect((await agree(apart, `b-${name}`)).warnings).toBeUndefined();
    expect(await outcomeOf(desk.at(billing))).toBe('COMPLETED');
    await agree({ purpose: 'First' }, `a-${name}`);
    const [signed] = await desk.connections();
    expect(signed.agreement).toBe(`a-${name}`);

    const { connectionId } = await pairExplicitly(billing, desk, { policy: NOTHING });
    expect(await desk.canCall(billing)).toMatchObject({ reason: 'connection', connectionId });
    expect(await outcomeOf(desk.at(billing))).toBe('policy_denied');
    expect(await outcomeOf(desk.via(billing.name))).toBe('policy_denied');
    expect(await outcomeOf(desk.via(signed.connectionId))).toBe('connection_revoked');
  });

  it('keeps a pair stopped until it is reinstated, by one who may', async () => {
    const { billing, desk, agree, name, finance, support } = await scene({});
    await outcomeOf(desk.at(billing));
    const [{ connectionId }] = await desk.connections();
    await gateway.api(`/v1/connections/${connectionId}/revoke`, {});
    await agree({}, `a-${name}`);
    expect(await outcomeOf(desk.at(billing))).toBe('connection_revoked');
    expect(await desk.canCall(billing)).toMatchObject({ reason: 'pair_stopped', connectionId });

    for (const owner of [finance, support]) {
      const asked = await (
        await ownerKeyOf(owner)
      ).request(`/v1/connections/${connectionId}/reinstate`, {});
      expect(asked.status).toBe(403);
    }
    await gateway.json('connection', 'reinstate', connectionId);
    expect(await outcomeOf(desk.at(billing))).toBe('COMPLETED');

    // An agreement is no way round the suspension of an explicit connection either.
    const [signed] = await desk.connections();
    const explicit = await pairExplicitly(billing, desk);
    const owner = await ownerKeyOf(finance);
    await owner.api(`/v1/connections/${explicit.connectionId}/suspend`, {});
    expect(await outcomeOf(desk.at(billing))).toBe('connection_suspended');
    expect(await outcomeOf(desk.via(signed.connectionId))).toBe('connection_revoked');
    await owner.api(`/v1/connections/${explicit.connectionId}/reinstate`, {});
    expect(await outcomeOf(desk.at(billing))).toBe('COMPLETED');
  });

  it("counts a caller's calls exactly across its callees, and replays them", async () => {
    const limit = { type: 'rate_limit', params: { max: 5, window: 'hour', per: 'caller' } };
    const { billing, desk, agree, callee, caller, support } = await scene(undefined, {
      tier: 'front',
    });
    const policy = `permit (principal, action, resource) when {
      principal.owner == "${support}" && principal.labels.tier == "front" };`;
    await agree({ obligations: [limit], policy });
    const [ledger, second, back] = await Promise.all([
      callee(),
      caller({ labels: { tier: 'front' } }),
      caller({ labels: { tier: 'back' } }),
    ]);
    const calls = [billing, ledger].flatMap((to) => [1, 2, 3, 4].map(() => outcomeOf(desk.at(to))));
    expect((await Promise.all(calls)).sort()).toEqual([
      ...Array(5).fill('COMPLETED'),
      ...Array(3).fill('rate_limited'),
    ]);
    expect(await outcomeOf(second.at(billing))).toBe('COMPLETED');
    expect(await outcomeOf(back.at(billing))).toBe('policy_denied');

    const [{ connectionId }] = await desk.connections();
    const { quotas } = await gateway.api(`/v1/connections/${connectionId}/usage`);
    expect(quotas).toMatchObject([{ per: 'caller', used: 5 }]);
    const replayed = await (await exportOf(gateway, '--connection', connectionId)).replay();
    expect(replayed).toMatchObject({ status: 0, decisions: 4, reproduced: 4 });
  });

  it('renews its connections when it changes, with their tasks and counts, and ends them when it goes', async () => {
    const labels = { tier: 'front' };
    const { billing, desk, agree, name, support } = await scene(undefined, labels);
    const limit = { type: 'rate_limit', params: { max: 1, window: 'hour' } };
    const terms = { peers: { owner: support, labels }, obligations: [limit] };
    await agree(terms);
    const waiting = send(desk.at(billing), 'hold across');
    await eventually(() => agent.isHolding('hold across')).toBe(true);
    await agree({ ...terms, purpose: 'Changed' });
    const [renewed, first] = await desk.connections();
    expect(renewed).toMatchObject({
      status: 'active',
      agreement: name,
      replaces: first.connectionId,
    });
    agent.release('hold across');
    expect(stateOf(await getTask(desk.at(billing), (await waiting).id))).toBe('COMPLETED');

    await gateway.api(`/v1/agents/${desk.name}/labels`, { labels: {} });
    await gateway.api(`/v1/agents/${desk.name}/labels`, { labels });
    expect(await outcomeOf(desk.at(billing))).toBe('rate_limited');
    await agree({ policy: NOTHING });
    expect(await outcomeOf(desk.at(billing))).toBe('policy_denied');

    await gateway.api(`/v1/agreements/${name}/remove`, {});
    expect(await outcomeOf(desk.at(billing))).toBe('connection_revoked');
    expect(await desk.connections()).toMatchObject(Array(4).fill({ status: 'revoked' }));
  });

  it('leaves out an owner who holds its own key', async () => {
    const { callee, caller, agree, terms, name } = teamsOn(gateway, agent.url);
    expect((await agree()).warnings).toHaveLength(2);
    const { x } = generateKeyPairSync('ed25519').publicKey.export({ format: 'jwk' });
    const ownerKey = `did:key:${toMultibase(Buffer.from(x!, 'base64url'))}`;
    const [billing, desk] = await Promise.all([callee(), caller({ ownerKey })]);
    expect(await outcomeOf(desk.at(billing))).toBe('not_connected');
    expect((await desk.canCall(billing)).explanation).toContain('holds its own key');
    const { body } = await gateway.request(`/v1/agreements/${name}`, terms);
    expect(body.error.code).toBe('signature_required');
  });

  it('says that it can neither renew nor change once an owner has taken its key', async ({
    onTestFinished,
  }) => {
    const { billing, desk, support, terms, name } = await scene({});
    expect(await outcomeOf(desk.at(billing))).toBe('COMPLETED');
    const [{ connectionId }] = await desk.connections();
    const listed = async () =>
      (await gateway.run('connection', 'list', '--agent', billing.name)).stdout;
    expect(await listed()).toContain('renews itself');
    const explicit = await pairExplicitly(desk, billing);
    await gateway.api(`/v1/connections/${explicit.connectionId}/renewal`, { renew: 'auto' });
    const folder = await temporaryFolder();
    onTestFinished(() => rm(folder, { recursive: true }));
    await gateway.json('key', 'create', '--out', `${folder}/key`);
    await gateway.run('key', 'rotate', '--owner', support, '--key', `${folder}/key`);
    expect((await gateway.run('connection', 'show', connectionId)).stdout).toContain(
      `cannot renew itself, since the owner of ${desk.did} holds its own key`,
    );
    expect((await listed()).match(/(cannot renew|renews) itself/g)).toEqual(
      Array(2).fill('cannot renew itself'),
    );
    const stuck = { ownKeyHolders: [desk.did], renewsAt: null };
    expect((await gateway.api(`/v1/connections?agent=${billing.name}`)).items).toMatchObject([
      { ...stuck, renew: 'auto' },
      { ...stuck, agreement: name },
    ]);
    expect(
      await gateway.api(`/v1/connections/${explicit.connectionId}/renewal`, { renew: 'manual' }),
    ).toMatchObject(stuck);

    const agreements = [{ name, ...terms, purpose: 'Another' }];
    await writeFile(`${folder}/team.yaml`, JSON.stringify({ version: 1, agreements }));
    expect(await gateway.run('apply', '-f', `${folder}/team.yaml`, '--dry-run')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`peers.owner: The owner ${support} holds its own key`),
    });
  });
});

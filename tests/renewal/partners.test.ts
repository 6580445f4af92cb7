import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { signStatement, toMultibase } from '@handfast/arp';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type ScriptedAgent, startScriptedAgent } from '../a2a/scripted-agent.ts';
import { lastStateOf, openStream } from '../a2a/sse.ts';
import { adminOf, uniqueName } from '../support/admin.ts';
import { keyOf, startArpHost } from '../support/arp-host.ts';
import { eventually } from '../support/eventually.ts';
import { exportOf } from '../support/evidence.ts';
import { expiringSoon } from '../support/expiry.ts';
import { listen } from '../support/listener.ts';
import { type Partners, startPartners } from '../support/partners.ts';
import { getTask, messageOf, rpc, send, stateOf } from '../support/rpc.ts';
import { act, fateOf, outboundOf, show, startWork } from './scenes.ts';

let partners: Partners;
let provider: Partners['provider'];
let customer: Partners['customer'];
let agent: ScriptedAgent;

beforeAll(async () => {
  [partners, agent] = await Promise.all([
    startPartners({ HANDFAST_REVOCATION_POLL: 'off' }),
    startScriptedAgent(),
  ]);
  ({ provider, customer } = partners);
});
afterAll(() => Promise.all([partners.stop(), agent.stop()]));

/** Each agent's owner has the agent's name. */
async function pair(renew = 'manual', grant = {}) {
  const paired = await partners.pair(agent.url, grant);
  await act(customer, paired.connectionId, 'renewal', { renew });
  return { ...paired, outbound: await outboundOf(customer, paired.caller, paired.connectionId) };
}

function offer({ callee, callerDid, connectionId }: any, terms: object) {
  const renewal = { agent: callee, peer: callerDid, replaces: connectionId, send: true };
  return provider.api('/v1/connections', { ...renewal, ...terms });
}

const rotate = (gateway, owner: string, body = {}) =>
  gateway.api(`/v1/owners/${owner}/key/rotate`, body);
const successorAt = async (gateway, id: string) => {
  const { replacedBy } = await show(gateway, id);
  return replacedBy && show(gateway, replacedBy);
};
const inboxAt = async (gateway, name: string) =>
  (await gateway.api(`/v1/pairing-inbox?agent=${name}`)).items;
const alarmsAt = async (gateway, connection: string) =>
  (await gateway.records({ connection })).filter(({ type }) => type === 'PartnerKeyChanged');

describe.concurrent('with a partner', () => {
  it('a renewal keeps running work, questions and repeats on both gateways', async () => {
    const old = await pair('manual');
    const { waiting, finish } = await startWork(agent, old.outbound);
    const direct = await startWork(agent, old);
    const { id } = await send(old.outbound, 'ask');
    const { invitation } = await offer(old, {});
    const renewed = await customer.api('/v1/invitations/accept', { invitation });

    const message = messageOf('mirror', { taskId: id });
    expect(stateOf((await rpc(old.outbound, 'SendMessage', { message })).result.task)).toBe(
      'COMPLETED',
    );
    await eventually(() => show(customer, old.connectionId)).toMatchObject({
      replacedBy: renewed.connectionId,
    });
    finish();
    direct.finish();
    expect(stateOf((await waiting).result.task)).toBe('COMPLETED');
    const again = await rpc(renewed, 'SendMessage', { message: direct.message });
    expect(again.result.task.id).toBe((await direct.waiting).result.task.id);
  });

  it('two renewals that are accepted together leave one in force, and the work running', async () => {
    const old = await pair('manual');
    const { waiting, finish } = await startWork(agent, old.outbound);
    const offers = [await offer(old, {}), await offer(old, {})];
    await Promise.all(
      offers.map(({ invitation }) => customer.request('/v1/invitations/accept', { invitation })),
    );
    const { replacedBy } = await show(provider, old.connectionId);
    await eventually(() => show(customer, old.connectionId)).toMatchObject({ replacedBy });
    const other = offers.find(({ connectionId }) => connectionId !== replacedBy);
    expect(await show(provider, other.connectionId)).toMatchObject({
      status: 'expired',
      reason: 'overtaken',
    });
    finish();
    expect(stateOf((await waiting).result.task)).toBe('COMPLETED');
    expect(await fateOf(old.outbound)).toBe('COMPLETED');
  });

  it('an offer leaves the inbox when it is withdrawn, expires or is overtaken', async () => {
    const old = await pair('manual');
    const withdrawn = await offer(old, { purpose: 'Withdrawn' });
    await offer(old, { purpose: 'Overtaken' });
    const taken = await offer(old, { purpose: 'Taken' });
    await act(provider, withdrawn.connectionId, 'revoke');
    const waiting = async () => (await inboxAt(customer, old.caller)).map(({ note }) => note);
    await eventually(waiting).toEqual(['Taken', 'Overtaken']);
    const review = await customer.request('/v1/invitations/review', {
      invitation: withdrawn.invitation,
    });
    expect(review.body.error.message).toContain('has been withdrawn');

    const expiresAt = new Date(Date.now() + 3_600_000).toISOString();
    const { expires } = await offer(old, { expiresAt });
    expect(Date.parse((await inboxAt(customer, old.caller))[0].expiresAt)).toBe(
      Date.parse(expires),
    );
    await customer.api('/v1/invitations/accept', { invitation: taken.invitation });
    expect(await waiting()).toEqual([]);
  });

  it('a rotation stops the bearer at once, and the work goes on under the one offered', async () => {
    const old = await pair('manual');
    const work = await startWork(agent, old.outbound, { returnImmediately: true });
    const { id } = (await work.waiting).result.task;
    expect(await act(provider, old.connectionId, 'rotation')).toMatchObject({
      status: 'proposed',
      bearer: null,
    });
    expect(await fateOf(old)).toBe('connection_revoked');

    const [{ invitation }] = await inboxAt(customer, old.caller);
    await customer.api('/v1/invitations/accept', { invitation });
    work.finish();
    await eventually(async () => stateOf(await getTask(old.outbound, id))).toBe('COMPLETED');
    expect([await fateOf(old), agent.timesReceived(work.text)]).toEqual(['connection_revoked', 1]);
  });

  it('`auto` leaves changed terms, and an end to a copied bearer, to the owner', async () => {
    const old = await pair('auto');
    await offer(old, { purpose: 'Something else', overlapSeconds: 60 });
    await offer(old, {});
    expect(await inboxAt(customer, old.caller)).toHaveLength(2);
    expect(await act(provider, old.connectionId, 'rotation')).toMatchObject({ status: 'active' });
    expect(await fateOf(old.outbound)).toBe('COMPLETED');
  });

  it('the caller rotates too, with its work or under its own suspension', async () => {
    const old = await pair();
    const { text, waiting, finish } = await startWork(agent, old.outbound);
    const streamed = uniqueName('hold on');
    const stream = await openStream(old.outbound, 'SendStreamingMessage', {
      message: messageOf(streamed),
    });
    await eventually(() => agent.timesReceived(streamed)).toBe(1);
    const rotated = { ...old, ...(await act(customer, old.connectionId, 'rotation')) };
    expect([await fateOf(old), await fateOf(rotated)]).toEqual(['connection_revoked', 'COMPLETED']);
    finish();
    agent.release(streamed);
    expect([stateOf((await waiting).result.task), lastStateOf(await stream.read())]).toEqual([
      'COMPLETED',
      'COMPLETED',
    ]);
    expect([text, streamed].map((one) => agent.timesReceived(one))).toEqual([1, 1]);

    await act(customer, old.connectionId, 'suspend');
    const again = { ...old, ...(await act(customer, old.connectionId, 'rotation')) };
    expect([await fateOf(rotated), await fateOf(again)]).toEqual([
      'connection_revoked',
      'connection_suspended',
    ]);
    await act(customer, old.connectionId, 'resume');
    await eventually(() => fateOf(again)).toBe('COMPLETED');
  });

  it('both gateways renew with nobody at hand', async () => {
    const first = await pair('auto');
    const renew = () => act(provider, first.connectionId, 'renewal', { renew: 'auto' });
    await renew();
    // Its time is brought forward, since terms that were really short could expire on a slow machine.
    const session = await provider.session();
    await session.query('update policy.connections set renews_at = now() where id = $1', [
      first.connectionId,
    ]);
    await session.end();
    await renew();
    await eventually(() => successorAt(customer, first.connectionId)).toMatchObject({
      status: 'active',
    });
    expect([await fateOf(first), await inboxAt(customer, first.caller)]).toEqual(['COMPLETED', []]);
  });

  it('an offer that expires unanswered is made afresh', async () => {
    const first = await expiringSoon((expiresAt) => partners.pair(agent.url, { expiresAt }));
    await act(provider, first.connectionId, 'renewal', { renew: 'auto' });
    const withdrawn = () => provider.api(`/v1/connections?agent=${first.callee}&status=revoked`);
    await eventually(async () => (await withdrawn()).items[0], { timeout: 90_000 }).toMatchObject({
      replaces: first.connectionId,
    });
    await act(provider, first.connectionId, 'revoke');
  }, 120_000);

  it('a caller with no gateway ends the line by an id that has been replaced', async ({
    onTestFinished,
  }) => {
    const host = await startArpHost(provider);
    onTestFinished(host.stop);
    const first = await host.pairAsCaller(agent.url);
    const renewal = { replaces: first.connectionId, overlapSeconds: 3_600 };
    const { invitation } = await provider.api('/v1/connections', {
      agent: first.name,
      peer: host.did,
      ...renewal,
    });
    await provider.api('/v1/invitations/complete', { acceptance: host.countersign(invitation) });
    async function notify(said: any) {
      const about = { connection_id: first.connectionId, from: host.did, to: first.did };
      const notice = await signStatement({ ...about, ...said }, host.keys[0]);
      const { status } = await fetch(
        `${provider.publicUrl}/pair?peer=${encodeURIComponent(first.did)}`,
        {
          method: 'POST',
          headers: { 'content-type': 'application/json' },
          body: JSON.stringify({ type: 'notice', notice }),
        },
      );
      return [status, await fateOf(first)];
    }
    const notice = { format: 'handfast-notice-v1', sequence: 1 };
    expect(await notify({ format: 'handfast-leak-v1' })).toEqual([409, 'COMPLETED']);
    expect(await notify({ ...notice, state: 'suspended' })).toEqual([409, 'COMPLETED']);
    expect(await notify({ ...notice, state: 'revoked' })).toEqual([200, 'connection_revoked']);
  });

  it('the caller revokes a line by its first id, overlap included', async () => {
    const first = await pair('auto');
    await offer(first, { overlapSeconds: 3_600 });
    expect([await fateOf(first), await fateOf(first.outbound)]).toEqual(['COMPLETED', 'COMPLETED']);
    const last = await act(customer, first.connectionId, 'revoke');
    expect(last.replaces).toBe(first.connectionId);
    await eventually(() => fateOf(first)).toBe('connection_revoked');
  });
});

describe.concurrent('a planned rotation of the key', () => {
  it("of the callee's owner lists what names it, and is followed by the partner with no work lost", async () => {
    const old = await pair();
    const hosted = await provider.connect(old.callee);
    const { did: guest } = await customer.api('/v1/agents', { name: uniqueName('guest') });
    const { invitation } = await provider.api('/v1/connections', {
      agent: old.callee,
      peer: guest,
    });
    const before = await provider.api(`/v1/agents/${old.callee}`);
    const { did: was } = before.owner;
    const source = `forbid (principal, action, resource) when { principal.owner_did == "${was}" && context.call.text == "no" };`;
    await provider.api(`/v1/guardrails/${old.callee}`, { source, agent: old.callee });
    const grant = await provider.api('/v1/authority/grants', {
      agent: hosted.caller,
      principal: was,
      action_classes: ['read'],
    });
    const { waiting, finish } = await startWork(agent, old.outbound);

    const rotated = await provider.json('key', 'rotate', '--owner', old.callee);
    expect(rotated).toMatchObject({
      previous: was,
      guardrails: [old.callee],
      grants: [grant.record_id],
      terms: [
        // A partner that is slow to answer accepts after the command has returned.
        { connectionId: old.connectionId, outcome: expect.stringMatching(/renewed|offered/) },
        { connectionId: hosted.connectionId, outcome: 'renewed' },
      ],
    });
    expect(await provider.api(`/v1/agents/${old.callee}`)).toMatchObject({
      did: before.did,
      baseUrl: before.baseUrl,
      owner: { did: rotated.did },
    });
    await eventually(() => successorAt(customer, old.connectionId)).toMatchObject({
      issuer: rotated.did,
      status: 'active',
    });
    finish();
    expect(stateOf((await waiting).result.task)).toBe('COMPLETED');
    for (const target of [old, old.outbound, hosted])
      expect(await fateOf(target)).toBe('COMPLETED');
    expect(await alarmsAt(customer, old.connectionId)).toEqual([]);

    // The old key's invitation stands, and the partner still hears of its end.
    const late = await customer.api('/v1/invitations/accept', { invitation });
    expect(await fateOf(late)).toBe('COMPLETED');
    await act(provider, late.connectionId, 'revoke');
    await eventually(() => show(customer, late.connectionId)).toMatchObject({ status: 'revoked' });
  });

  it("of the caller's owner has the partner sign again by itself", async () => {
    const old = await pair();
    const { key } = await customer.api('/v1/api-keys', { role: 'owner', owner: old.caller });
    await expect(rotate(adminOf(customer.adminUrl, key), old.caller)).rejects.toThrow(
      'not_permitted',
    );
    await expect(rotate(customer, 'nobody')).rejects.toThrow('no owner named nobody');
    const { did, terms } = await rotate(customer, old.caller);
    expect(terms).toEqual([{ connectionId: old.connectionId, outcome: 'requested' }]);
    const { expires } = await show(provider, old.connectionId);
    await eventually(() => successorAt(provider, old.connectionId)).toMatchObject({
      countersigner: did,
      expires,
    });
    expect([await fateOf(old.outbound), await inboxAt(provider, old.callee)]).toEqual([
      'COMPLETED',
      [],
    ]);
  });

  it("slips no freeze of the partner's owner, by its old key or its new one", async () => {
    const old = await pair();
    const { did, previous } = await rotate(customer, old.caller);
    await eventually(() => successorAt(provider, old.connectionId)).toMatchObject({
      status: 'active',
    });
    const { connectionId } = await successorAt(provider, old.connectionId);
    for (const partner of [previous, did]) {
      for (const verb of ['freeze', 'unfreeze'])
        expect((await provider.api(`/v1/${verb}`, { partner })).connections).toEqual([
          connectionId,
        ]);
    }
  });

  it("slips no freeze with an agent that only the owner's new key has had", async () => {
    const old = await pair();
    const { previous } = await rotate(customer, old.caller);
    await provider.api('/v1/freeze', { partner: previous });
    const { did: peer } = await customer.api('/v1/agents', {
      name: uniqueName('new'),
      owner: old.caller,
    });
    const { invitation, connectionId } = await provider.api('/v1/connections', {
      agent: old.callee,
      peer,
    });
    const accepted = await customer.api('/v1/invitations/accept', { invitation });
    expect(await fateOf(accepted)).toBe('connection_suspended');
    expect((await provider.api('/v1/unfreeze', { partner: previous })).connections).toContain(
      connectionId,
    );
    expect(await fateOf(accepted)).toBe('COMPLETED');
  });

  it("goes from the gateway's key to the owner's own, and on from there", async () => {
    const { callee, calleeDid } = await partners.invite(agent.url);
    const [first, second] = ['first', 'second'].map((name) =>
      join(provider.data, `${name}.pem`),
    ) as [string, string];
    await Promise.all([first, second].map((file) => provider.json('key', 'create', '--out', file)));
    await provider.json('key', 'rotate', '--owner', callee, '--key', first);
    await expect(rotate(provider, callee)).rejects.toThrow('--old-key');
    const { did } = await provider.json(
      'key',
      'rotate',
      '--owner',
      callee,
      '--key',
      second,
      '--old-key',
      first,
    );
    expect(await customer.api(`/v1/parties/${encodeURIComponent(calleeDid)}`)).toMatchObject({
      owner: { did },
      representation: 'verified',
    });
  });
});

describe.concurrent('a compromised key', () => {
  it("of the callee's owner takes its bearers and invitations with it, and the partner must look", async () => {
    const old = await pair();
    await act(customer, old.connectionId, 'renewal', { renew: 'auto' });
    const hosted = await provider.connect(old.callee);
    const { invitation } = await provider.api('/v1/connections', {
      agent: old.callee,
      peer: old.callerDid,
    });
    const { did, previous, fingerprint, terms } = await rotate(provider, old.callee, {
      compromised: true,
    });
    expect(terms.map(({ outcome }) => outcome)).toEqual(['offered', 'renewed', 'withdrawn']);
    for (const target of [old, hosted]) expect(await fateOf(target)).toBe('connection_revoked');
    await expect(customer.api('/v1/invitations/accept', { invitation })).rejects.toThrow(
      'does not own',
    );

    await eventually(() => alarmsAt(customer, old.connectionId)).toMatchObject([
      { data: { was: previous, now: did, compromised: true } },
    ]);
    const [{ id }] = await inboxAt(customer, old.caller);
    expect((await customer.run('pair', 'review', id)).stdout).toMatch(
      new RegExp(`NEW KEY[^]*${fingerprint}`),
    );
    await customer.json('pair', 'accept', id, '--yes');
    expect(await fateOf(old.outbound)).toBe('COMPLETED');
  });

  it("of the caller's owner stops its bearer at the partner, whose owner must renew", async () => {
    const old = await pair();
    const { did, fingerprint } = await rotate(customer, old.caller, { compromised: true });
    expect(await fateOf(old)).toBe('connection_revoked');
    expect(await show(provider, old.connectionId)).toMatchObject({
      unconfirmedOwner: { did, fingerprint },
    });
    expect(await inboxAt(provider, old.callee)).toMatchObject([
      { note: expect.stringContaining(fingerprint) },
    ]);
    // Terms that the gateway signs again as they were confirm no key.
    await act(provider, old.connectionId, 'rotation');
    expect(await successorAt(provider, old.connectionId)).toBeNull();

    expect((await provider.run('pair', 'renew', old.connectionId)).stderr).toContain(fingerprint);
    const { invitation } = await provider.json('pair', 'renew', old.connectionId, '--yes');
    expect(await fateOf(await customer.api('/v1/invitations/accept', { invitation }))).toBe(
      'COMPLETED',
    );
    expect(await fateOf(old.outbound)).toBe('COMPLETED');
  });
});

it('finishes a rotation that a crash cut off, with the same key, and leaves a sound record', async () => {
  const old = await pair();
  const stolen = await provider.pair(agent.url);
  const ownerKey = (owner = old.callee) => provider.api(`/v1/owners/${owner}/key`);
  const session = await provider.session();
  session.on('error', () => {});
  await session.query('begin; lock table policy.connections in exclusive mode');
  const cutOff = rotate(provider, old.callee).catch(() => 'cut off');
  void rotate(provider, stolen.callee, { compromised: true }).catch(() => {});
  for (const { callee } of [old, stolen])
    await eventually(async () => (await ownerKey(callee)).unfinished).not.toBeNull();
  await provider.process.end('SIGKILL');
  await session.end();
  // Only the case after this one needs the partners to be polled.
  await provider.restart('SIGTERM', { HANDFAST_REVOCATION_POLL: '3s' });
  expect([await cutOff, await fateOf(old)]).toEqual(['cut off', 'COMPLETED']);

  const { did } = await ownerKey();
  expect(await rotate(provider, old.callee)).toMatchObject({
    did,
    resumed: true,
    terms: [{ outcome: 'renewed' }],
  });
  expect((await ownerKey()).unfinished).toBeNull();

  // Terms that the new key signs meanwhile leave the stolen key's bearer no overlap.
  await act(provider, stolen.connectionId, 'rotation', { overlapSeconds: 3_600 });
  expect(await rotate(provider, stolen.callee)).toMatchObject({ compromised: true, resumed: true });
  expect(await fateOf(stolen)).toBe('connection_revoked');
  expect(await (await exportOf(provider)).replay()).toMatchObject({ status: 0 });
  expect(await provider.run('rebuild', '--check')).toMatchObject({ status: 0 });
});

it('raises the alarm when a host names another owner unannounced, and offers it nothing', async ({
  onTestFinished,
}) => {
  const host = await startArpHost(provider);
  onTestFinished(host.stop);
  const paired = await host.pairAsCaller(agent.url);
  const posts: unknown[] = [];
  const receiver = await listen(async (request, response) => {
    posts.push(await json(request));
    response.end();
  });
  onTestFinished(receiver.stop);
  const secret = `whsec_${Buffer.alloc(32, 1).toString('base64')}`;
  await provider.api('/v1/channels/alarms', {
    url: receiver.url,
    secret,
    owner: paired.name,
    events: ['ledger.alarm'],
  });
  await act(provider, paired.connectionId, 'renewal', { renew: 'auto' });
  await provider.api('/v1/channels/keys', {
    format: 'slack',
    url: receiver.url,
    owner: paired.name,
  });
  const now = `did:key:${toMultibase(keyOf('').publicKey)}`;
  const document = await host.documents['/.well-known/did.json']();
  host.documents['/.well-known/did.json'] = () => ({ ...document, principal: { did: now } });
  await eventually(() => alarmsAt(provider, paired.connectionId)).toMatchObject([
    { data: { agent: paired.did, partner: host.did, now, compromised: false } },
  ]);
  await eventually(() => JSON.stringify(posts)).toMatch(new RegExp(`ledger.alarm.*${now}`));
  await eventually(() => JSON.stringify(posts)).toContain(
    `/console/connections/${paired.connectionId}|`,
  );
  expect([(await show(provider, paired.connectionId)).renewsAt, await fateOf(paired)]).toEqual([
    null,
    'COMPLETED',
  ]);
});

import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type ScriptedAgent, startScriptedAgent } from '../a2a/scripted-agent.ts';
import { eventually } from '../support/eventually.ts';
import { exportOf } from '../support/evidence.ts';
import { expiringSoon } from '../support/expiry.ts';
import { type Partners, startPartners } from '../support/partners.ts';
import { getTask, messageOf, rpc, send, stateOf } from '../support/rpc.ts';
import { act, fateOf, outboundOf, show, startWork } from './scenes.ts';

let partners: Partners;
let provider: Partners['provider'];
let customer: Partners['customer'];
let agent: ScriptedAgent;

beforeAll(async () => {
  [partners, agent] = await Promise.all([startPartners(), startScriptedAgent()]);
  ({ provider, customer } = partners);
});
afterAll(() => Promise.all([partners.stop(), agent.stop()]));

async function pair(renew: 'auto' | 'manual', grant = {}) {
  const paired = await partners.pair(agent.url, grant);
  await act(customer, paired.connectionId, 'renewal', { renew });
  return { ...paired, outbound: await outboundOf(customer, paired.caller, paired.connectionId) };
}

function offer({ callee, callerDid, connectionId }: any, terms: object) {
  const renewal = { agent: callee, peer: callerDid, replaces: connectionId, send: true };
  return provider.api('/v1/connections', { ...renewal, ...terms });
}

const inboxOf = async ({ caller }: any) =>
  (await customer.api(`/v1/pairing-inbox?agent=${caller}`)).items;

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

  it('a rotation stops the bearer at once, and the work goes on under the one offered', async () => {
    const old = await pair('manual');
    const work = await startWork(agent, old.outbound, { returnImmediately: true });
    const { id } = (await work.waiting).result.task;
    await expect(act(customer, old.connectionId, 'rotation')).rejects.toThrow('ask them to rotate');
    expect(await act(provider, old.connectionId, 'rotation')).toMatchObject({
      status: 'proposed',
      bearer: null,
    });
    expect(await fateOf(old)).toBe('connection_revoked');

    const [{ invitation }] = await inboxOf(old);
    await customer.api('/v1/invitations/accept', { invitation });
    work.finish();
    await eventually(async () => stateOf(await getTask(old.outbound, id))).toBe('COMPLETED');
    expect([await fateOf(old), agent.timesReceived(work.text)]).toEqual(['connection_revoked', 1]);
  });

  it('`auto` leaves changed terms, and an end to a copied bearer, to the owner', async () => {
    const old = await pair('auto');
    await offer(old, { purpose: 'Something else', overlapSeconds: 60 });
    await offer(old, {});
    expect(await inboxOf(old)).toHaveLength(2);
    expect(await act(provider, old.connectionId, 'rotation')).toMatchObject({ status: 'active' });
    expect(await fateOf(old.outbound)).toBe('COMPLETED');
  });

  it('both gateways renew with nobody at hand', async () => {
    const first = await expiringSoon((expiresAt) => pair('auto', { expiresAt }));
    await act(provider, first.connectionId, 'renewal', { renew: 'auto' });
    await eventually(
      async () => (await show(customer, first.connectionId)).replacedBy,
    ).not.toBeNull();
    await act(provider, first.connectionId, 'renewal', { renew: 'manual' });
    expect(await inboxOf(first)).toEqual([]);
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

it('leaves a record that replays, and tables that rebuild', async () => {
  expect(await (await exportOf(provider)).replay()).toMatchObject({ status: 0 });
  expect(await provider.run('rebuild', '--check')).toMatchObject({ status: 0 });
});

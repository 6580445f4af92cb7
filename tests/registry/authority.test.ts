import { verifyRecord } from '@handfast/arpa';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { uniqueName } from '../support/admin.ts';
import { eventually } from '../support/eventually.ts';
import { type SharedGateway, sharedGateway } from '../support/shared-gateway.ts';
import { cardOf, newNamespace, PRINCIPAL, type Registry, registryOf } from '../support/registry.ts';
import { messageOf, rpc, send, stateOf, textOf } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';

let gateway: SharedGateway;
let agent: SdkAgent;
let registry: Registry;

beforeAll(async () => {
  [gateway, agent] = await Promise.all([sharedGateway(), startSdkAgent()]);
  registry = registryOf(gateway);
});
afterAll(() => agent.stop());

const newAgent = async () => (await registry.publish(cardOf())).agent_id;
const CALL = { action_classes: ['a2a.call'] };
const explain = (task) => gateway.api(`/v1/audit/decisions/${task.metadata.record_id}`);

describe.concurrent('evaluating', () => {
  it('reads stored state alone, and signs a receipt', async () => {
    const id = await newAgent();
    const ask = [
      'authority',
      'evaluate',
      '--agent',
      id,
      '--principal',
      PRINCIPAL,
      '--action',
      'order',
    ];
    const { record_id: grant } = await gateway.json(...ask.with(1, 'grant'));
    const { decision_receipt: receipt } = await gateway.json(...ask);
    const keys = (await registry.ask('/jwks.json')).body;
    expect(receipt).toMatchObject({ decision: 'allow', evaluated_authority_records: [grant] });
    expect(verifyRecord(receipt, keys)).toBe(true);
    expect(verifyRecord({ ...receipt, subject: 'another' }, keys)).toBe(false);

    await gateway.json('authority', 'revoke', grant);
    const authority_envelope = {
      action_classes: ['order'],
      effective_from: '2020-01-01T00:00:00Z',
    };
    expect(await registry.evaluate(id, { authority_envelope })).toMatchObject({
      decision: 'deny',
      reason_codes: ['authority_revoked'],
    });
    expect((await gateway.run(...ask)).status).toBe(1);
  });

  it('lets a delegation only narrow, and ends it with its parent', async () => {
    const [holder, delegate] = await Promise.all([newAgent(), newAgent()]);
    const parent = await registry.grant(holder, {
      limits: { per_transaction: 100 },
      delegation_mode: 'delegable_once',
    });
    const delegated = (terms) =>
      registry.grant(delegate, { derives_from: parent.record_id, ...terms });
    for (const wider of [{ action_classes: ['refund'] }, { limits: { per_transaction: 101 } }])
      await expect(delegated(wider)).rejects.toThrow(/DELEGATION-EXCEEDS-SCOPE/);

    await delegated({});
    const codes = async (amount) => (await registry.evaluate(delegate, { amount })).reason_codes;
    expect(await codes(100)).toEqual(['within_scope', 'delegation_chain_narrowed']);
    expect(await codes(101)).toEqual(['amount_exceeds_per_transaction_limit']);
    await registry.move(holder, 'suspended');
    expect(await codes(1)).toEqual(['delegator_cannot_act']);
  });

  it('tells a reader nothing of a hidden delegator or callee', async () => {
    const { agent_id: hidden } = await registry.publish(cardOf(), { disclosure: 'private' });
    const [id, { key }] = await Promise.all([newAgent(), registry.key('reader')]);
    const parent = await registry.grant(hidden, { delegation_mode: 'delegable_once' });
    const child = await registry.grant(id, { derives_from: parent.record_id });
    await registry.grant(id, CALL);
    await registry.move(hidden, 'suspended');
    expect((await registry.evaluate(id, {}, key)).decision_receipt).toMatchObject({
      reason_codes: ['delegation_not_effective'],
      evaluated_authority_records: [child.record_id],
    });
    expect(
      (await registry.evaluate(id, { action: 'a2a.call', resource: hidden }, key)).decision,
    ).toBe('indeterminate');
  });

  it('refuses a move that the lifecycle table lacks', async () => {
    const id = await newAgent();
    await registry.move(id, 'retired');
    await expect(registry.move(id, 'active')).rejects.toThrow(/STATE-TRANSITION-INVALID/);
  });
});

describe.concurrent('the gate', () => {
  const inSeconds = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();
  const ENDINGS = {
    registration_status_suspended:
      async ({ caller }) =>
      () =>
        registry.move(caller, 'suspended'),
    registration_status_revoked:
      async ({ callee }) =>
      () =>
        registry.move(callee, 'revoked'),
    async authority_revoked({ caller }) {
      const { record_id: id } = await registry.grant(caller, CALL);
      return () => registry.admin(`/authority/grants/${id}/revoke`, {});
    },
    async authority_expired({ caller }) {
      const terms = { ...CALL, delegation_mode: 'delegable_once' };
      const { record_id: id } = await registry.grant(await newAgent(), terms);
      await registry.grant(caller, { ...CALL, derives_from: id, effective_until: inSeconds(10) });
      return () => {};
    },
    async recognition_withdrawn({ caller }) {
      const domain = newNamespace();
      await registry.admin(`/recognitions/${domain}/add`, {});
      await registry.grant(caller, { ...CALL, principal: `did:web:${domain}` });
      return () => gateway.json('recognition', 'withdraw', domain);
    },
  };

  it.each(Object.keys(ENDINGS))('stops a good token and its task on %s', async (code) => {
    const pairing = await gateway.pair(agent.url);
    const end = await ENDINGS[code](pairing);
    const [held, late] = [uniqueName('hold'), uniqueName('late')];
    const { id } = await send(pairing, held, { returnImmediately: true });
    await eventually(() => agent.isHolding(held)).toBe(true);

    await end();
    await eventually(() => gateway.api(`/v1/tasks/${id}`)).toMatchObject({
      state: 'TASK_STATE_CANCELED',
    });
    const refused = await send(pairing, late);
    expect([stateOf(refused), textOf(refused)]).toEqual([
      'REJECTED',
      expect.stringContaining(code),
    ]);
    expect(agent.texts()).not.toContain(late);
  });

  it("cancels a task when its typed action's grant ends, and gives a repeat nothing", async () => {
    const policy = 'permit (principal, action, resource);';
    const [pairing, text] = [await gateway.pair(agent.url, { policy }), uniqueName('hold')];
    const { record_id: id } = await registry.grant(pairing.caller);
    const message = messageOf(text, {
      metadata: { 'https://arp.run/ext/arp/v1': { action: 'order' } },
    });
    const call = async () =>
      (await rpc(pairing, 'SendMessage', { message, configuration: { returnImmediately: true } }))
        .result.task;
    const task = await call();
    await eventually(() => agent.isHolding(text)).toBe(true);
    // The check must not depend on the decision's inputs, which an erasure by age takes.
    const erasure = { connection: pairing.connectionId, before: inSeconds(0) };
    expect(await gateway.api('/v1/erasures', erasure)).toMatchObject({ tasks: 0, inputs: 1 });
    await registry.admin(`/authority/grants/${id}/revoke`, {});
    await eventually(() => gateway.api(`/v1/tasks/${task.id}`)).toMatchObject({
      state: 'TASK_STATE_CANCELED',
    });
    expect(stateOf(await call())).toBe('REJECTED');
  });

  it("records none of the caller's grants for other agents", async () => {
    const pairing = await gateway.pair(agent.url);
    const { agentId } = await gateway.api(`/v1/agents/${pairing.callee}`);
    for (const callee of [agentId, await newAgent()])
      await registry.grant(pairing.caller, { ...CALL, resource_scope: [callee] });
    const { decision, inputs } = await explain(await send(pairing, 'hello'));
    expect([decision, inputs.token.caller.authority.grants]).toMatchObject([
      'allow',
      [[{ resource_scope: [agentId] }]],
    ]);
    await expect(
      registry.grant(pairing.caller, { ...CALL, limits: { aggregate: 1 } }),
    ).rejects.toThrow(/only by resource and time/);
  });

  it('keeps an actor chain as attribution, which grants nothing', async () => {
    const policy = 'permit (principal, action, resource) when { context.call.text == "open" };';
    const pairing = await gateway.pair(agent.url, { policy });
    const { did } = await gateway.api(`/v1/agents/${pairing.caller}`);
    const grant = (terms = {}) => registry.grant(pairing.caller, terms);
    const [good, revoked, expired] = await Promise.all([
      grant(),
      grant(),
      grant({ effective_until: inSeconds(4) }),
    ]);
    await registry.admin(`/authority/grants/${revoked.record_id}/revoke`, {});

    async function outcome(proof_ref, { text = 'open', scopes = ['order'] } = {}) {
      const actorChain = { origin: { sub: PRINCIPAL }, actors: [{ sub: did, scopes, proof_ref }] };
      const message = messageOf(text, { metadata: { actorChain } });
      const { task } = (await rpc(pairing, 'SendMessage', { message })).result;
      expect(task.metadata.actorChain).toEqual(
        stateOf(task) === 'COMPLETED' ? actorChain : undefined,
      );
      const { actorChain: kept } = await explain(task);
      return `${stateOf(task)} ${kept.evidence_resolution} ${kept.authority_decision}`;
    }
    expect(await outcome(good.proof_ref)).toBe('COMPLETED resolvable permit');
    expect(await outcome(good.proof_ref, { text: 'shut' })).toBe('REJECTED resolvable permit');
    expect(await outcome(undefined)).toBe('COMPLETED not-supplied indeterminate');
    expect(await outcome('urn:uuid:none')).toBe('REJECTED unresolvable indeterminate');
    expect(await outcome(`${good.proof_ref}0`)).toBe('REJECTED invalid not-evaluated');
    expect(await outcome(good.proof_ref, { scopes: ['refund'] })).toBe('REJECTED resolvable deny');
    expect(await outcome(revoked.proof_ref)).toBe('REJECTED resolvable revoked');
    await eventually(() => outcome(expired.proof_ref)).toBe('REJECTED resolvable expired');
  });
});

import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { all, CALLERS } from '../a2a/callers.ts';
import { type ScriptedAgent, startScriptedAgent } from '../a2a/scripted-agent.ts';
import { openStream } from '../a2a/sse.ts';
import { uniqueName } from '../support/admin.ts';
import { eventually } from '../support/eventually.ts';
import { expiringSoon } from '../support/expiry.ts';
import { startLoad } from '../support/load.ts';
import { type Partners, startPartners } from '../support/partners.ts';
import { messageOf, send, stateOf } from '../support/rpc.ts';

let partners: Partners;
let agent: ScriptedAgent;

beforeAll(async () => {
  [partners, agent] = await Promise.all([startPartners(), startScriptedAgent()]);
});
afterAll(() => Promise.all([partners.stop(), agent.stop()]));

/** Pairs, and gives the customer's own endpoint for the provider's agent. */
async function pairUnder(...obligations) {
  const paired = await partners.pair(agent.url, { obligations });
  const { key } = await partners.customer.api('/v1/api-keys', {
    role: 'agent',
    agent: paired.caller,
  });
  const baseUrl = `${partners.customer.publicUrl}/id/${paired.caller}/peers/${paired.connectionId}/`;
  return { ...paired, outbound: { baseUrl, bearer: key } };
}

const statusAt = async (gateway, id) => (await gateway.api(`/v1/connections/${id}`)).status;
const change = (gateway, id, verb) => gateway.api(`/v1/connections/${id}/${verb}`, {});

describe.concurrent('a stock client, across two deployments', () => {
  it('gets a stream with a field redacted, until its quota is used', async () => {
    const { outbound } = await pairUnder(
      { type: 'redact_fields', params: { fields: ['customer.phone'] } },
      { type: 'rate_limit', params: { max: 1, window: 'hour' } },
    );
    const client = await CALLERS['1.0 over JSON-RPC'](outbound);
    const parts = [{ data: { customer: { name: 'kept', phone: '555-0100' } } }];
    const events = await all(client.stream('mirror', { parts }));
    const artifacts = events.flatMap((event) => event.artifact ?? []);
    expect(artifacts.flatMap((one) => one.parts)).toContainEqual({
      data: { customer: { name: 'kept' } },
    });
    expect(JSON.stringify(artifacts)).not.toContain('555-0100');

    const over = await client.send('mirror over quota');
    expect([stateOf(over), JSON.stringify(over.status)]).toEqual([
      'REJECTED',
      expect.stringContaining('rate_limited'),
    ]);
    expect(agent.timesReceived('mirror over quota')).toBe(0);
  });

  it("waits for the provider's owner to approve a held call", async () => {
    const { caller, connectionId } = await pairUnder({
      type: 'require_principal_confirmation',
      params: {},
    });
    const sending = partners.customer.json(
      'send',
      '--from',
      caller,
      '--to',
      connectionId,
      'mirror when approved',
    );
    const held = async () =>
      (await partners.provider.api(`/v1/approvals?connection=${connectionId}`)).items;
    await eventually(held).toMatchObject([{ status: 'pending', excerpt: 'mirror when approved' }]);
    expect(agent.timesReceived('mirror when approved')).toBe(0);

    await partners.provider.json('approval', 'approve', (await held())[0].id);
    expect(stateOf(await sending)).toBe('COMPLETED');
    expect(agent.timesReceived('mirror when approved')).toBe(1);
  });

  it("loses its stream when the agent's key is revoked", async () => {
    const { outbound, caller } = await pairUnder();
    const { id, key } = await partners.customer.api('/v1/api-keys', {
      role: 'agent',
      agent: caller,
    });
    const message = messageOf(uniqueName('hold on'));
    const stream = await openStream({ ...outbound, bearer: key }, 'SendStreamingMessage', {
      message,
    });
    await partners.customer.api(`/v1/api-keys/${id}/revoke`, {});
    expect((await stream.read()).at(-1).error.message).toMatch(/key has been revoked/);
  });

  it.sequential('loses no call while both keys rotate under load', async () => {
    const { outbound, callee, caller } = await pairUnder({ type: 'require_dpop', params: {} });
    const load = startLoad(outbound, 4);
    for (const [gateway, name] of [
      [partners.provider, callee],
      [partners.customer, caller],
    ] as const) {
      const before = load.answered.length;
      await eventually(() => load.answered.length).toBeGreaterThan(before + 8);
      expect((await gateway.json('key', 'rotate', name)).keys).toHaveLength(2);
    }
    const rotatedAt = load.answered.length;
    await eventually(() => load.answered.length).toBeGreaterThan(rotatedAt + 8);
    await load.stop();
    expect(load.failed).toEqual([]);
    expect(new Set(load.answered.map(({ task }) => stateOf(task)))).toEqual(new Set(['COMPLETED']));
  });

  it.each([
    ['provider', 'customer'],
    ['customer', 'provider'],
  ])('is stopped at both ends by the %s', async (actor, other) => {
    const paired = await pairUnder();
    const { connectionId: id } = paired;
    const atOther = () => statusAt(partners[other], id);

    await change(partners[actor], id, 'suspend');
    await eventually(atOther).toBe('suspended');
    await partners[other].request(`/v1/connections/${id}/resume`, {});
    expect(await atOther()).toBe('suspended');
    await change(partners[actor], id, 'resume');
    await eventually(atOther).toBe('active');
    expect(stateOf(await send(paired.outbound, 'mirror'))).toBe('COMPLETED');

    await change(partners[actor], id, 'revoke');
    await eventually(atOther).toBe('revoked');
    const text = uniqueName('mirror late');
    for (const target of [paired, paired.outbound])
      expect((await send(target, text)).metadata.reason).toBe('connection_revoked');
    expect(agent.timesReceived(text)).toBe(0);
  });
});

describe.concurrent('pairing', () => {
  it('shows the terms and fingerprints, and takes a decline for good', async () => {
    const { provider, customer } = partners;
    const { invitation, connectionId, callee } = await partners.invite(agent.url, {
      obligations: [{ type: 'rate_limit', params: { max: 7, window: 'day' } }],
    });
    const { owner } = await provider.api(`/v1/agents/${callee}/keys`);
    const { stdout } = await customer.run('pair', 'review', invitation);
    expect(stdout).toMatch(/7 calls/);
    expect(stdout).toContain(owner.fingerprint);

    await customer.json('pair', 'decline', invitation);
    await eventually(() => statusAt(provider, connectionId)).toBe('declined');
    expect((await customer.request('/v1/invitations/accept', { invitation })).status).toBe(409);
  });

  it('grants back by a second connection, and renews by replacing the first', async () => {
    const { provider, customer } = partners;
    const { invitation, ...invited } = await partners.invite(agent.url);
    await customer.api(`/v1/agents/${invited.caller}/refresh`, { upstream: agent.url });
    const { bearer } = await customer.json('pair', 'accept', invitation, '--yes', '--grant-back');
    const back = () =>
      provider.json('send', '--from', invited.callee, '--to', invited.callerDid, 'mirror');
    const [offered] = (await provider.api(`/v1/pairing-inbox?agent=${invited.callee}`)).items;
    await provider.json('pair', 'accept', offered.id, '--yes');
    expect(stateOf(await back())).toBe('COMPLETED');

    const renewal = await provider.json('pair', 'renew', invited.connectionId, '--expires', '90d');
    expect(stateOf(await send({ ...invited, bearer }, 'mirror'))).toBe('COMPLETED');
    const renewed = await customer.json('pair', 'accept', renewal.invitation, '--yes');
    expect(stateOf(await send(renewed, 'mirror'))).toBe('COMPLETED');
    for (const gateway of [provider, customer])
      expect(await gateway.api(`/v1/connections/${invited.connectionId}`)).toMatchObject({
        status: 'revoked',
        reason: `superseded_by:${renewal.connectionId}`,
      });
  });

  it('keeps the obligations in a renewal, which cannot lift a suspension', async () => {
    const { provider, customer } = partners;
    const { connectionId: id } = await pairUnder({ type: 'notify_principal', params: {} });
    const { invitation, connectionId, obligations } = await provider.json(
      'pair',
      'renew',
      id,
      '--require-dpop',
    );
    expect(obligations.map(({ type }) => type)).toEqual(['notify_principal', 'require_dpop']);

    await change(provider, id, 'suspend');
    const { delivery } = await customer.api('/v1/invitations/accept', { invitation });
    expect([delivery.problem, await statusAt(provider, connectionId)]).toEqual([
      expect.stringMatching(/suspended/),
      'proposed',
    ]);
    await change(provider, id, 'resume');
    await eventually(() => statusAt(provider, connectionId)).toBe('active');
  });

  it("signs only the rules that were reviewed, and does not vouch for a proposer's scope", async () => {
    const { provider, customer } = partners;
    const scope = {
      id: 'shop.hours',
      label: 'Hours',
      risk: 'low',
      consent_text_template: 'Ask the hours.',
    };
    const define = (cedar_template) =>
      provider.api('/v1/scopes', { catalog: { scopes: [{ ...scope, cedar_template }] } });
    const { callee, callerDid } = await partners.invite(agent.url);
    const offer = {
      agent: callee,
      peer: callerDid,
      scopes: [{ id: 'a2a.converse' }, { id: scope.id }],
    };
    const reviewed = async () => ({
      ...offer,
      reviewed: (await provider.api('/v1/connection-drafts', offer)).digest,
    });

    await define('permit (principal, action, resource) when { context.call.text == "hours" };');
    const stale = await reviewed();
    await define('permit (principal, action, resource);');
    expect((await provider.request('/v1/connections', stale)).body.error.message).toMatch(
      /not the terms that were reviewed/,
    );

    const { invitation } = await provider.api('/v1/connections', await reviewed());
    expect(await customer.api('/v1/invitations/review', { invitation })).toMatchObject({
      consent: [
        'Send any message to the agent and read its replies.',
        "The proposer's own description, not checked: Ask the hours.",
      ],
      risk: null,
      hasOtherRules: true,
    });
  });

  it('lists what will expire soonest first, across pages', async () => {
    const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString();
    const { callee, callerDid: peer } = await partners.invite(agent.url);
    const [one, two, three] = [1, 2, 3].map(inDays);
    for (const expiresAt of [two, three, one, two])
      await partners.provider.api('/v1/connections', { agent: callee, peer, expiresAt });
    const path = `/v1/connections?agent=${callee}&expiresBefore=${inDays(7)}&limit=2`;
    const first = await partners.provider.api(path);
    const second = await partners.provider.api(`${path}&cursor=${first.next_cursor}`);
    expect([...first.items, ...second.items].map(({ expires }) => expires)).toEqual([
      one,
      two,
      two,
      three,
    ]);
  });

  it('refuses an invitation that has expired, or whose terms were edited', async () => {
    const review = (invitation) =>
      partners.customer.request('/v1/invitations/review', { invitation });
    const [brief, { invitation }] = await Promise.all([
      expiringSoon((expiresAt) => partners.invite(agent.url, { expiresAt })),
      partners.invite(agent.url),
    ]);
    const proposal = JSON.parse(Buffer.from(invitation.split('#')[1], 'base64url').toString());
    const edited = Buffer.from(JSON.stringify({ ...proposal, purpose: 'Other' })).toString(
      'base64url',
    );
    expect((await review(edited)).body.error.message).toMatch(/signature/);
    await eventually(async () => (await review(brief.invitation)).body.error?.message).toMatch(
      /expired/,
    );
  });
});

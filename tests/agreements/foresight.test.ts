import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { adminOf } from '../support/admin.ts';
import { eventually } from '../support/eventually.ts';
import { send } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { type SharedGateway, sharedGateway } from '../support/shared-gateway.ts';
import { guessesAt, teamsOn } from './teams.ts';

let gateway: SharedGateway;
let agent: SdkAgent;
beforeAll(
  async () => void ([gateway, agent] = await Promise.all([sharedGateway(), startSdkAgent()])),
);
afterAll(() => agent.stop());

/** Of four callers, one has called, one has not, one has a connection of its own and one was stopped. */
async function sceneOf() {
  const teams = teamsOn(gateway, agent.url);
  const [billing, ledger] = await Promise.all([teams.callee(), teams.callee()]);
  const [called, idle, paired, stopped] = await Promise.all([
    teams.caller({ labels: { tier: 'front' } }),
    teams.caller(),
    teams.caller(),
    teams.caller(),
  ]);
  await teams.agree();
  await Promise.all([called, stopped].map((one) => send(one.at(billing), 'hi')));
  await gateway.api(`/v1/connections/${(await stopped.connections())[0].connectionId}/revoke`, {});
  const offer = { agent: billing.name, peer: paired.name };
  const { invitation } = await gateway.api('/v1/connections', offer);
  await gateway.api('/v1/invitations/accept', { invitation });
  const { key } = await gateway.api('/v1/api-keys', { role: 'owner', owner: teams.finance });
  const owner = adminOf(gateway.adminUrl, key);
  return { ...teams, billing, ledger, called, idle, paired, stopped, owner };
}

describe('teams', () => {
  let scene: Awaited<ReturnType<typeof sceneOf>>;
  beforeAll(async () => void (scene = await sceneOf()));

  const preview = (terms?: object, name = scene.name, { api } = gateway) =>
    api(`/v1/agreements/${name}/preview`, { terms: terms && { ...scene.terms, ...terms } });

  it('are drawn as the gate would answer for each pair', async () => {
    const { callers, callees, cells } = await gateway.api(
      `/v1/who-may-call?callerTeam=${scene.support}`,
    );
    expect([callers.count, callees.count, cells.length]).toEqual([4, 2, 8]);
    for (const { caller, callee, by } of cells) {
      const { reason } = await gateway.api(`/v1/can-call?from=${caller}&to=${callee}`);
      expect(reason).toBe(by === 'stopped' ? 'pair_stopped' : by);
    }
    expect(new Set(cells.map(({ by }) => by)).size).toBe(3);
    expect((await scene.owner.api('/v1/teams')).items).toEqual([
      {
        owner: scene.finance,
        agents: 2,
        mayCall: { count: 0, first: [] },
        calledBy: { count: 1, first: [{ owner: scene.support, agreements: 1, connections: 1 }] },
      },
    ]);
  });

  it("do not name to an owner another's agents that have never called theirs", async () => {
    const answers = JSON.stringify([
      await scene.owner.api('/v1/who-may-call'),
      await scene.owner.api(`/v1/agreements/${scene.name}`),
      await preview({}, 'another', scene.owner as SharedGateway),
    ]);
    expect(answers).toContain(scene.called.name);
    expect(answers).not.toContain(scene.idle.name);

    const { key } = await gateway.api('/v1/api-keys', { role: 'owner', owner: 'nobody' });
    const stranger = adminOf(gateway.adminUrl, key);
    expect(await stranger.api('/v1/who-may-call')).toMatchObject({
      callers: { count: 0 },
      cells: [],
    });
  });

  it("do not let an owner try names or labels on another's agents that it does not know", async () => {
    const { support, called, idle, billing, owner } = scene;
    const tried = (peers: object, as: object = owner) =>
      preview({ peers: { owner: support, ...peers } }, `a-${scene.name}`, as as SharedGateway);
    await gateway.api(`/v1/agents/${idle.name}/labels`, { labels: { tier: 'back' } });
    // Nor does an invitation that nobody has accepted make an agent known.
    const { connectionId } = await owner.api('/v1/connections', {
      agent: billing.name,
      peer: idle.name,
    });
    const miss = await tried({ labels: { tier: 'none' } });
    expect(await tried({ labels: { tier: 'back' } })).toEqual(miss);
    expect(await tried({ names: [idle.name] })).toEqual(miss);
    expect(await tried({ names: ['no-such-agent'] })).toEqual(miss);
    expect(miss.warnings).toEqual([expect.stringContaining('It may cover others')]);
    await owner.api(`/v1/connections/${connectionId}/revoke`, {});

    expect((await tried({ labels: { tier: 'front' } })).callers.after.names).toEqual([called.name]);
    expect(await tried({})).toMatchObject({
      callers: { after: { count: 3 } },
      warnings: miss.warnings,
    });
    expect((await tried({ names: [idle.name] }, gateway)).callers.after.count).toBe(1);
  });

  it('are told what a change to an agreement would do', async () => {
    const { name, support, finance, called } = scene;
    expect(await preview()).toMatchObject({
      pairs: [{ from: name, to: null, count: 6, connected: 1 }],
      exempt: 2,
    });
    const front = { peers: { owner: support, labels: { tier: 'front' } } };
    expect(await preview(front)).toMatchObject({
      callers: { after: { names: [called.name] }, leaving: { count: 3 }, joining: { count: 0 } },
      pairs: [
        { from: name, to: null, count: 4, connected: 0 },
        { from: name, to: name, count: 2, connected: 1 },
      ],
    });
    expect((await preview({ agents: { owner: finance, names: ['biling'] } })).warnings).toEqual([
      `${finance} has no agent named biling.`,
    ]);
    // The first by name applies, and no agent calls itself.
    const [earlier, later] = [`a-${name}`, `z-${name}`];
    expect((await preview(front, earlier)).pairs).toMatchObject([
      { from: name, to: earlier, count: 2 },
    ]);
    expect((await preview(front, later)).pairs).toMatchObject([{ from: name, to: name }]);
    expect((await preview({ peers: { owner: finance } }, later)).pairs).toMatchObject([
      { from: null, to: later, count: 2 },
    ]);
    expect(await gateway.api(`/v1/agreements/${name}`)).toMatchObject({ version: 1 });
  });

  it('are told which agent keeps an active connection from working', async () => {
    const { called, billing, owner } = scene;
    const listed = async () => (await called.connections())[0];
    const { connectionId, audience, subject, barredAgent } = await listed();
    expect(barredAgent).toBeUndefined();
    const named = await owner.api(`/v1/connections?agreement=${scene.name.toUpperCase()}`);
    expect(named.items).toHaveLength(2);
    await gateway.api(`/v1/registry/agents/${called.name}/suspend`, {});
    await eventually(listed).toMatchObject({
      status: 'active',
      barredAgent: { did: audience, status: 'suspended' },
    });
    await gateway.api(`/v1/registry/agents/${billing.name}/suspend`, {});
    await eventually(() => owner.api(`/v1/connections/${connectionId}`)).toMatchObject({
      barredAgent: { did: subject },
    });
  });
});

describe("another team's agents", () => {
  const ownerOf = async (owner: string) =>
    adminOf(gateway.adminUrl, (await gateway.api('/v1/api-keys', { role: 'owner', owner })).key);

  it('change nothing that an owner is told, until they have had to do with its own', async () => {
    const teams = teamsOn(gateway, agent.url);
    const [billing, owner] = await Promise.all([teams.callee(), ownerOf(teams.finance)]);
    const { hidden, ask } = guessesAt(teams, billing.name);
    const before = await ask(owner.request);
    const desk = await teams.caller({ ...hidden, upstream: agent.url });
    await gateway.api(`/v1/agents/${desk.name}/observe`, { seconds: 600 });
    expect(await ask(owner.request)).toEqual(before);
    expect(before).toMatchObject({
      from: { status: 404, body: { error: { code: 'agent_not_found' } } },
      to: { body: { allowed: false, reason: 'not_connected' } },
      neither: { status: 403 },
      overlapping: { body: { warnings: expect.arrayContaining([expect.stringMatching(/both/)]) } },
      teams: { body: { items: [{ calledBy: { first: [{ agreements: 2 }] } }] } },
    });
    expect(await desk.canCall(billing)).toMatchObject({ allowed: true });
    await gateway.api(`/v1/agents/${desk.name}/enforce`, {});

    await send(desk.at(billing), 'hi');
    expect(await ask(owner.request)).toMatchObject({
      from: { body: { allowed: true } },
      shown: { body: { callers: { count: 1, names: [desk.name] }, partlySeen: [teams.support] } },
    });
  });

  it('are said to be under two agreements if their words could both fit one', async () => {
    const { name, support, finance, terms, callee } = teamsOn(gateway, agent.url);
    const [owner] = await Promise.all([ownerOf(finance), callee()]);
    const overlaps = async (as: string, peers: object) => {
      const body = { ...terms, peers: { owner: support, ...peers } };
      const { warnings } = await owner.api(`/v1/agreements/${name}-${as}`, body);
      return warnings.join().includes('Where both cover');
    };
    await overlaps('a', { names: ['one', 'two'], labels: { tier: 'front' } });
    expect(await overlaps('b', { names: ['three'] })).toBe(false);
    expect(await overlaps('b', { labels: { tier: 'back' } })).toBe(false);
    expect(await overlaps('b', { names: ['two'], labels: { site: 'north' } })).toBe(true);
  });

  it('are shown to an owner whose agents they have agreed to be called by', async () => {
    const { name, support, finance, callee, caller, agree } = teamsOn(gateway, agent.url);
    const [billing, ledger, desk, owner] = await Promise.all([
      callee({ disclosure: 'private' }),
      callee({ disclosure: 'private' }),
      caller(),
      ownerOf(support),
    ]);
    await agree({ agents: { owner: finance, names: [billing.name] } });
    const canCall = (to: any) => owner.api(`/v1/can-call?from=${desk.name}&to=${to.name}`);
    expect(await canCall(billing)).toMatchObject({ allowed: true, agreement: name });
    expect(await canCall(ledger)).toEqual(await canCall({ name: 'no-such-agent' }));
    expect((await owner.api(`/v1/agreements/${name}`)).callees.names).toEqual([billing.name]);
    expect((await owner.api('/v1/who-may-call')).cells).toMatchObject([{ callee: billing.name }]);
  });
});

it('lists the first kinds of pair, and among them those that would lose their terms', async () => {
  const { finance, support, name, callee, caller, agree } = teamsOn(gateway, agent.url);
  const several = (count: number, make: () => Promise<any>) =>
    Promise.all(Array.from({ length: count }, () => make()));
  const [callees, callers] = await Promise.all([several(4, callee), several(8, caller)]);
  const pairs = callees.flatMap((to) => callers.map((from) => [to.name, from.name]));
  await agree();
  for (const [at, [to, from]] of pairs.slice(1).entries()) {
    const [agents, peers] = [
      { owner: finance, names: [to] },
      { owner: support, names: [from] },
    ];
    await agree({ agents, peers }, `${name}-${at}`);
  }
  const effect = await gateway.api(`/v1/agreements/${name}/preview`, {});
  expect(effect.pairs).toHaveLength(30);
  expect(effect.pairs[0]).toMatchObject({ from: name, to: null, count: 1 });
  expect(effect.warnings).toEqual([expect.stringContaining('leaves out 2 more pairs')]);
});

it('tries a draft against the guardrails of today, on the agents that it takes and leaves', async () => {
  const [billing, shipping] = await Promise.all([gateway.pair(agent.url), gateway.pair(agent.url)]);
  const name = shipping.callee;
  const source = 'forbid (principal, action, resource) when { context.call.text == "refund" };';
  await Promise.all([send(billing, 'refund'), send(shipping, 'refund')]);
  await gateway.api(`/v1/guardrails/${name}`, { source, agent: shipping.callee });
  await send(shipping, 'refund');
  const diff = (more: object) =>
    gateway.api('/v1/policies/diff', { source, replaces: name, against: 'current', ...more });

  const unedited = { guards: shipping.callee };
  expect(await diff(unedited)).toMatchObject({ calls: 2, unchanged: 2 });
  expect(await diff({ ...unedited, against: undefined })).toMatchObject({ newlyDenied: 1 });
  expect(await diff({ guards: billing.callee })).toMatchObject({
    calls: 3,
    newlyDenied: 1,
    newlyAllowed: 2,
    failing: 0,
  });
  const unguarded = source.replace('.text', '.data.note');
  expect(await diff({ guards: billing.callee, source: unguarded })).toMatchObject({
    failing: 1,
    changes: [{ error: null }, { error: expect.stringContaining('draft@0/') }],
  });

  await gateway.api(`/v1/guardrails/${name}/remove`, {});
  const listed = async (query = '') =>
    (await gateway.api(`/v1/guardrails?agent=${name}${query}`)).items.filter(
      (one) => one.name === name,
    );
  expect([await listed(), await listed('&removed=true')]).toMatchObject([[], [{ version: 1 }]]);
});

import { afterAll, beforeAll, expect, it } from 'vitest';
import { startDesk } from '../reach/support.ts';
import { uniqueName } from '../support/admin.ts';
import { cardOf, newNamespace, type Registry, registryOf } from '../support/registry.ts';
import { type SharedGateway, sharedGateway } from '../support/shared-gateway.ts';

let gateway: SharedGateway;
let registry: Registry;
let desk: Awaited<ReturnType<typeof startDesk>>;
beforeAll(async () => {
  [gateway, desk] = await Promise.all([sharedGateway(), startDesk()]);
  registry = registryOf(gateway);
});
afterAll(() => desk.stop());

const CALL = { action_classes: ['a2a.call'] };
const host = async (options = {}) =>
  (await gateway.api('/v1/agents', { name: uniqueName('agent'), ...options })).name as string;
const standingOf = (name: string, key?: string) =>
  registry.admin(`/registry/agents/${name}/standing`, undefined, key);
const ownerKey = async (owner: string) =>
  (await gateway.api('/v1/api-keys', { role: 'owner', owner })).key;

it('lists agents by owner, label, name and health, and counts those of each owner', async () => {
  const owner = uniqueName('team');
  const front = await host({ owner, labels: { tier: 'front' }, worker: true });
  const back = await host({ owner, labels: { tier: 'front' }, upstream: desk.url });
  await gateway.api(`/v1/agents/${back}/labels`, { labels: { tier: 'a=b', zone: 'eu' } });
  const found = async (query: Record<string, string>) =>
    (
      await gateway.api(`/v1/agents?${new URLSearchParams({ owner, ...query }).toString()}`)
    ).items.map(({ name }) => name);

  expect(await found({ label: ' Tier = front ' })).toEqual([front]);
  expect(await found({ label: 'tier=a=b, zone' })).toEqual([back]);
  expect(await found({ label: 'tier=front,zone' })).toEqual([]);
  expect(await found({ text: back.toUpperCase() })).toEqual([back]);
  expect(await found({ health: 'offline', limit: '1' })).toEqual([front]);
  expect(await found({ health: 'unknown', limit: '1' })).toEqual([back]);
  const listed = async (...flags: string[]) =>
    (await gateway.json('agent', 'list', '--owner', owner, ...flags)).items.map(({ name }) => name);
  expect(await listed('--label', 'zone', '--label', 'tier')).toEqual([back]);
  expect(await listed('--name', front)).toEqual([front]);
  const { stdout } = await gateway.run('agent', 'list', '--owner', owner, '--health', 'Offline');
  expect(stdout).toMatch(new RegExp(`^NAME +STATUS +HEALTH .*\n${front} +active +offline .*\n$`));
  await host();
  expect((await registry.admin('/owners', undefined, await ownerKey(owner))).items).toEqual([
    { name: owner, agents: 2 },
  ]);
});

it('lists a peer once, without its secret, until its connection is revoked', async () => {
  const agent = await host();
  const peer = { agent, url: desk.url, credential: 'a-secret', credentialHeader: 'X-Key' };
  await gateway.api('/v1/peers', peer);
  const { connectionId, baseUrl } = await gateway.api('/v1/peers', { ...peer, purpose: 'Anew' });
  const { items } = await gateway.api(`/v1/agents/${agent}/peers`);
  const reach = { hasCredential: true, credentialHeader: 'x-key' };
  expect(items).toEqual([expect.objectContaining({ connectionId, baseUrl, reach })]);
  await gateway.api(`/v1/connections/${connectionId}/revoke`, {});
  expect((await gateway.api(`/v1/agents/${agent}/peers`)).items).toEqual([]);
});

it('gives each grant the state in which it is evaluated', async () => {
  const [holder, helper, domain] = [await host(), await host(), newNamespace()];
  const principal = `did:web:${domain}`;
  const parent = await registry.grant(holder, { principal, delegation_mode: 'delegable_once' });
  const child = await registry.grant(helper, { principal, derives_from: parent.record_id });
  const seen = async () => [
    (await registry.admin(`/authority/grants?agent=${helper}`)).items[0].state,
    (await registry.evaluate(helper, { principal })).decision,
  ];
  expect([child.state, await seen()]).toEqual(['active', ['active', 'allow']]);
  await registry.admin(`/recognitions/${domain}/withdraw`, {});
  expect(await seen()).toEqual(['unrecognised', 'deny']);
  await registry.admin(`/authority/grants/${parent.record_id}/revoke`, {});
  expect(await seen()).toEqual(['orphaned', 'deny']);
  const later = new Date(Date.now() + 3_600_000).toISOString();
  expect((await registry.grant(holder, { effective_from: later })).state).toBe('pending');
});

it('says whom grants leave an agent to call, and warns of a resource that is no agent', async () => {
  const [caller, callee] = [await host(), await host()];
  await registry.grant(caller);
  expect((await standingOf(caller)).mayCall).toBe('ungranted');
  const grant = await registry.grant(caller, { ...CALL, resource_scope: [callee, 'biling'] });
  expect(grant.warnings).toEqual([expect.stringContaining('biling')]);
  expect((await standingOf(caller)).mayCall).toEqual([callee]);
  await registry.admin(`/authority/grants/${grant.record_id}/revoke`, {});
  expect((await standingOf(caller)).mayCall).toEqual([]);
});

it('reads a restriction as it is typed, and keeps its basis from the owner', async () => {
  const name = await host();
  const grounds = { reasonCode: 'review', basis: 'Case 7' };
  await registry.move(name, 'restricted', { ...grounds, restrictions: ['Inbound only'] });
  expect(await standingOf(name)).toMatchObject({ ...grounds, restrictions: ['inbound-only'] });
  const shown = await standingOf(name, await ownerKey(name));
  expect([shown.reasonCode, shown.basis, shown.controller]).toEqual([
    'review',
    undefined,
    undefined,
  ]);
});

it("shows a private agent's entry and card to its owner, and to no other", async () => {
  const [name, other] = [await host({ disclosure: 'private' }), await host()];
  const [{ publication }] = (await registry.admin(`/registry/agents/${name}/history`)).items;
  const [own, foreign] = [await ownerKey(name), await ownerKey(other)];
  for (const path of [
    `agents/${name}`,
    `agents/${name}/history`,
    `snapshots/${publication.card_digest}`,
  ]) {
    await registry.admin(`/registry/${path}`, undefined, own);
    await expect(registry.admin(`/registry/${path}`, undefined, foreign)).rejects.toThrow(/^No /);
  }
});

it('records no change when the same card is published again', async () => {
  const [card, url] = [cardOf(), `https://${newNamespace()}/card.json`];
  const options = { url, disclosure: 'private' };
  const first = await registry.publish(card, options);
  expect(await registry.publish(card, options)).toEqual(first);
  const shared = await registry.publish(card, { ...options, grantees: ['another'] });
  expect(shared.publication_id).not.toBe(first.publication_id);
});

it("finds a card by a skill's name, description or tag", async () => {
  const word = uniqueName('word');
  const skill = { id: 's', name: `Café ${word}`, description: `About-${word}`, tags: [`t${word}`] };
  await registry.publish(`\ufeff${JSON.stringify(cardOf({ name: 'Found', skills: [skill] }))}`);
  for (const text of [`CAFé ${word}`, `about-${word}`, `t${word}`])
    expect(
      (await registry.admin(`/registry/search?${new URLSearchParams({ text }).toString()}`)).items,
    ).toMatchObject([{ agentName: 'Found' }]);
});

import { readFileSync } from 'node:fs';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { lacksBrowser } from '../support/browser.ts';
import { send, stateOf } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { useStage } from './stage.ts';
import type { Visit } from './visit.ts';

const stage = useStage({ owners: ['support'] });
const api = (path: string, body?: object) => stage.gateway.api(path, body);

const REFUNDS = 'forbid (principal, action, resource) when { context.call.text == "refund" };';
const ORDERS = JSON.parse(readFileSync('examples/policies/orders-catalog.json', 'utf8'));

const valueOf = ({ page }: Visit, label: string) =>
  page.getByLabel(label, { exact: true }).and(page.locator('input, textarea')).inputValue();
const madeByApply = (kind: string, id: string, owner?: string) =>
  api('/v1/inventory', { owner, add: [{ state: 'made', kind, id }] });

// Each test goes on from where the one before it stopped.
describe.skipIf(lacksBrowser())('a fleet in the console', () => {
  let agent: SdkAgent;
  let admin: Visit;
  let key: string;

  const call = async (to: string, text = 'hi', bearer: string | null = key) =>
    stateOf(
      await send(
        { baseUrl: `${stage.gateway.publicUrl}/id/${to}/`, bearer: bearer ?? undefined },
        text,
      ),
    );

  beforeAll(async () => {
    [agent, admin] = await Promise.all([startSdkAgent(), stage.as('admin')]);
    for (const name of ['billing', 'shipping'])
      await api('/v1/agents', { name, owner: 'finance', upstream: agent.url });
    await api('/v1/agents', { name: 'desk', owner: 'support', labels: { tier: 'front' } });
    ({ key } = await api('/v1/api-keys', { role: 'agent', agent: 'desk' }));
  });
  afterAll(() => agent.stop());

  it('observes an agent, and says what enforcing would refuse', async () => {
    await admin.go('/agreements/observing');
    await admin.press('Observe an agent');
    await admin.dialog.getByRole('combobox', { name: 'Agent' }).fill('billing');
    await admin.page.keyboard.press('Tab');
    await admin.confirm('Observe');
    await admin.sees('600 a minute from each address');
    expect([await call('billing'), await call('billing', 'hi', null)]).toEqual([
      'COMPLETED',
      'COMPLETED',
    ]);

    await admin.press('Look again');
    await admin.shows('Callers with no credential');
    await admin.press('Enforce');
    await admin.sees('1 call from agents that still have no terms');
    await admin.confirm('Cancel');
  });

  it("offers the callers' owner no part in that", async () => {
    const callersOwner = await stage.as('owner:support', 'auditor');
    await callersOwner.go('/agreements/observing');
    await callersOwner.sees('support-calls-finance');
    expect(
      (await callersOwner.offers()).filter((name) => /Accept|Enforce|Observe|Change/.test(name)),
    ).toEqual([]);
  });

  it("lets the agent's owner accept what is suggested, and enforce", async () => {
    const owner = await stage.as('owner:finance');
    await owner.go('/agreements/observing');
    await owner.press('Accept support-calls-finance');
    await owner.sees('Would gain access');
    await owner.confirm('Put in force');
    await owner.sees('Nothing to suggest');
    await owner.press('Enforce');
    await owner.confirm('Enforce');
    await owner.sees('No agent is observed');
    expect([await call('billing'), await call('shipping')]).toEqual(['COMPLETED', 'AUTH_REQUIRED']);
  });

  it('changes an agreement, and keeps the terms that its form cannot write', async () => {
    const path = '/v1/agreements/support-calls-finance';
    const obligations = [{ type: 'spend_cap_per_txn', params: { max_usd: 100 } }];
    const { agents, peers } = await api(path);
    await api('/v1/scopes', { catalog: ORDERS });
    const scopes = [
      { id: 'orders.read', params: { shop: 'pier', shown: 'first name,id' } },
      { id: 'a2a.converse', params: {} },
    ];
    const terms = {
      scopes,
      policy: `${REFUNDS.replace('refund', 'theft')}\n`,
      obligations,
      lifetimeSeconds: 7_200,
    };
    await api(path, { agents, peers, ...terms });
    await madeByApply('agreement', 'support-calls-finance', 'finance');

    const owner = await stage.as('owner:finance');
    await owner.go('/agreements/change/support-calls-finance');
    await owner.shows('Managed by apply');
    await owner.page.locator('[name="agents.names"]').fill('billing shipping');
    await owner.page.locator('[name="peers.labels"]').fill('Tier = front');
    await owner.open('Agents');
    expect(owner.page.url()).toContain('/agreements/change/');
    await owner.press('Review');
    await owner.sees('Joining: shipping');
    await owner.confirm('Put in force');
    await owner.shows(/Version 3/);
    await owner.shows(/desk, of those that have dealt with yours/);
    await owner.page
      .getByRole('link', { name: /desk.*billing/ })
      .first()
      .waitFor();
    expect(await api(path)).toMatchObject({
      agents: { names: ['billing', 'shipping'] },
      peers: { labels: { tier: 'front' } },
      ...terms,
    });
  });

  it("offers the callers' owner no change, and replaces no agreement by a new one", async () => {
    const callersOwner = await stage.as('owner:support', 'auditor');
    await callersOwner.go('/agreements/show/support-calls-finance');
    await callersOwner.sees('Version 3');
    expect([...(await callersOwner.offers()), ...(await callersOwner.links())].join()).not.toMatch(
      /Remove|Change/,
    );

    await callersOwner.go(
      '/agreements/new?name=support-calls-finance&agents.owner=finance&peers.owner=support',
    );
    await callersOwner.sees('must be one of yours');
    await callersOwner.page.locator('[name="agents.owner"]').fill('support');
    await callersOwner.page.keyboard.press('Tab');
    await callersOwner.press('Review');
    await callersOwner.sees('There is already an agreement named support-calls-finance');
    expect(
      await callersOwner.dialog.getByRole('button', { name: 'Put in force' }).isDisabled(),
    ).toBe(true);
  });

  it("shows who may call whom, and the gate's answer for a pair", async () => {
    const [{ connectionId }] = (await api('/v1/connections?status=active')).items;
    await api(`/v1/connections/${connectionId}/suspend`, {});
    await admin.go('/agreements/teams');
    await admin.shows('2 callees');
    await admin.sees("no account of the registry's restrictions and grants");
    await admin.page.getByTitle('desk → shipping: By support-calls-finance').waitFor();
    await admin.page.getByTitle('desk → billing: Stopped').click();
    await admin.sees('desk may not call billing');
    expect(await admin.dialog.innerText()).not.toContain('handfast ');
    await admin.confirm('Done');
    await api(`/v1/connections/${connectionId}/resume`, {});
  });

  it('enforces no guardrail on Enter, and says that a name is taken', async () => {
    await api('/v1/guardrails/refunds', { source: REFUNDS, agent: 'billing' });
    await admin.go('/policy/new');
    await admin.fill('Name', 'refunds');
    await admin.sees('No errors.');
    await admin.page.keyboard.press('Enter');
    await admin.press('Save and enforce');
    await admin.sees('Enforce refunds on all agents?');
    await admin.confirm('Enforce');
    await admin.sees('There is already a guardrail named refunds');
    await admin.confirm('Cancel');
    expect((await api('/v1/guardrails')).items).toMatchObject([{ version: 1 }]);
  });

  it('loads a version with its agent, and tries it on the agents that it would leave', async () => {
    await call('shipping', 'refund');
    await api('/v1/guardrails/refunds', { source: REFUNDS, agent: null });
    await call('shipping', 'refund');
    await admin.go('/policy/guardrails/refunds');
    await admin.press('Try on past calls');
    await admin.shows(/It would change none of \d+ calls/);

    const counting = REFUNDS.replace(
      'context.call.text == "refund"',
      'context.requests_last_day > 3',
    );
    await admin.fill('Cedar', counting);
    await admin.press('Try on past calls');
    await admin.sees('Its effect is unknown');
    await admin.fill('Cedar', REFUNDS.replace('.text', '.data.note'));
    await admin.press('Try on past calls');
    await admin.sees('Denied by an error');

    await admin.press('Load version 1');
    await admin.open('Agents');
    expect(await valueOf(admin, 'Cedar')).toContain('.data.note');
    admin.page.once('dialog', (question) => question.accept());
    await admin.press('Load version 1');
    expect(await valueOf(admin, 'Guards')).toBe('billing');
    await admin.press('Try on past calls');
    await admin.sees('0 would be denied, and 2 allowed.');
    await admin.press('Save and enforce');
    await admin.sees('no longer be enforced on the other agents');
    await admin.confirm('Enforce');
    await admin.sees('Version 3 is in force.');
    expect([await call('billing', 'refund'), await call('shipping', 'refund')]).toEqual([
      'REJECTED',
      'COMPLETED',
    ]);
  });

  it('finds a removed guardrail, and puts it back to be observed', async () => {
    await admin.press('Remove');
    await admin.confirm('Remove');
    await admin.sees('The guardrail is removed.');
    await admin.open('Policy');
    await admin.page.getByLabel('Status').selectOption('Removed');
    await admin.follow('refunds');
    await admin.press('Save and observe');
    await admin.confirm('Observe');
    await admin.sees('Version 4 is observed.');
    expect(await call('billing', 'refund')).toBe('COMPLETED');
  });

  it('adds an issuer and an identity, and warns before a change takes that away', async () => {
    const { publicKey, privateKey } = await generateKeyPair('ES256');
    await admin.go('/access/new-issuer');
    const field = (name: string) => admin.page.locator(`[name="${name}"]`);
    await field('name').fill('corp');
    await field('issuer').fill('spiffe://corp');
    await field('audience').fill('handfast');
    await field('owners').fill('support = spiffe://corp/support/*');
    await admin.page.getByLabel('Where they are').selectOption('jwks');
    await field('jwks').fill(JSON.stringify({ keys: [await exportJWK(publicKey)] }));
    await admin.shows('Its keys');
    await admin.press('Review');
    await admin.confirm('Save');
    await admin.sees('1 key, kept here');

    const subject = 'spiffe://corp/support/desk';
    await madeByApply('agent', 'desk');
    const owner = await stage.as('owner:support');
    await owner.go('/agents/desk');
    await owner.press('Add an identity');
    await owner.sees('removes an identity that is not in');
    await owner.dialog.locator('[name="subject"]').fill(subject);
    await owner.confirm('Add');
    await owner.sees('The identity is added.');
    const token = await new SignJWT({ iss: 'spiffe://corp', sub: subject, aud: 'handfast' })
      .setProtectedHeader({ alg: 'ES256' })
      .setExpirationTime('10m')
      .sign(privateKey);
    expect(await call('shipping', 'hi', token)).toBe('COMPLETED');

    await owner.follow(/^corp$/);
    await owner.shows('Stands for');
    expect([await owner.offers(), (await owner.links()).includes('Change')]).toEqual([
      ['Remove'],
      false,
    ]);

    await admin.follow(/^Change$/);
    await field('owners').fill('');
    await admin.press('Review');
    await admin.sees(`desk would lose ${subject}`);
    expect((await api('/v1/identities')).items).toHaveLength(1);
    await admin.confirm('Save');
    await admin.sees('No identities yet');
  });

  it('lets a responder remove an agreement, unless another would take its place', async () => {
    const between = { agents: { owner: 'finance' }, peers: { owner: 'support' } };
    await api('/v1/agreements/wide', between);
    const responder = await stage.as('responder');
    await responder.go('/agreements/show/support-calls-finance');
    await responder.press('Remove');
    await responder.sees('wide could take the place of support-calls-finance');
    expect(await responder.dialog.getByRole('button', { name: 'Remove' }).isDisabled()).toBe(true);

    await responder.go('/agreements/show/wide');
    await responder.press('Remove');
    await responder.sees('Would stay under support-calls-finance');
    await responder.confirm('Remove');
    await responder.shows('Each lets one team');
    expect((await api('/v1/agreements')).items).toHaveLength(1);
  });
});

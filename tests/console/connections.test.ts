import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type ScriptedAgent, startScriptedAgent } from '../a2a/scripted-agent.ts';
import { act, fateOf, outboundOf, show } from '../renewal/scenes.ts';
import { lacksBrowser } from '../support/browser.ts';
import { eventually } from '../support/eventually.ts';
import { type Gateway, startGateway } from '../support/gateway.ts';
import { useStage } from './stage.ts';
import { OUTAGE } from './visit.ts';

const stage = useStage({ owners: ['support'] });

const TWO_AN_HOUR = [{ type: 'rate_limit', params: { max: 2, window: 'hour' } }];

// Each test goes on from where the one before it stopped.
describe.skipIf(lacksBrowser())('connections', () => {
  let partner: Gateway;
  let agent: ScriptedAgent;
  let helpdesk: { did: string; shown: string };
  let first: string;

  const api = (path: string, body?: object) => stage.gateway.api(path, body);
  const newest = async () => (await api('/v1/connections?limit=1')).items[0];
  const didOf = async (name: string) => (await api(`/v1/agents/${name}`)).did;

  beforeAll(async () => {
    [partner, agent] = await Promise.all([startGateway(), startScriptedAgent()]);
    const [{ did }] = await Promise.all([
      partner.api('/v1/agents', { name: 'helpdesk', upstream: agent.url }),
      api('/v1/agents', { name: 'billing', upstream: agent.url }),
      api('/v1/agents', { name: 'clerk', owner: 'billing' }),
      api('/v1/agents', { name: 'support' }),
    ]);
    helpdesk = { did, shown: `helpdesk@${new URL(partner.publicUrl).host}` };
  });
  afterAll(() => Promise.all([partner.stop(), agent.stop()]));

  it('signs no terms that cannot work, and loses neither a draft nor an invitation', async () => {
    const tab = await stage.as('owner:billing');
    await tab.go('/connections/new?agent=clerk&peer=billing');
    await tab.fill('Fields to remove from replies', 'ssn phone');
    await tab.open('Tasks');
    await tab.press('Review the terms');
    await tab.sees('clerk has no runtime');
    expect(await tab.offers()).toEqual(['Change them']);
    await tab.press('Change them');
    await tab.fill('Caller', 'clerk');
    await tab.fill('May call', 'billing');
    await tab.page.keyboard.press('Tab');
    await tab.press('Review the terms');
    await tab.page.getByRole('button', { name: 'Sign and invite' }).dblclick();
    await tab.sees('The invitation is signed');
    const { items } = await api('/v1/connections');
    expect(items).toMatchObject([{ obligations: [{ params: { fields: ['ssn', 'phone'] } }] }]);

    const [{ connectionId }] = items;
    await tab.go(`/connections/${connectionId}`);
    await tab.press('Show invitation');
    await tab.confirm('Show');
    await tab.follow("Answer as the caller's owner");
    await tab.press('Accept');
    await tab.sees('The agents are paired');
    await eventually(async () =>
      (await stage.gateway.records({ connection: connectionId })).map(({ type }) => type),
    ).toEqual(['ConnectionProposed', 'BearerDisclosed', 'ConnectionAccepted']);
  });

  it('lets a slow test message be left, and follows it to its reply', async () => {
    const tab = await stage.as('owner:billing');
    await tab.follow('Go to the connection');
    for (const text of ['hold on left', 'hold on awaited']) {
      await tab.press('Send a test message');
      await tab.fill('Message', text);
      await tab.confirm('Send');
      await tab.sees('The task goes on if you close this.');
      if (text.endsWith('awaited')) {
        await eventually(() => agent.timesReceived(text)).toBe(1);
        // An outage does not end the following.
        await tab.page.route('**/v1/calls/**', (route) => route.fulfill(OUTAGE));
        await tab.dialog.getByText(OUTAGE.json.error.message).waitFor();
        await tab.page.unroute('**/v1/calls/**');
        agent.release(text);
        await tab.dialog.getByText('Completed').waitFor();
      }
      await tab.page.keyboard.press('Escape');
      await tab.dialog.waitFor({ state: 'detached' });
    }
    agent.release('hold on left');
  });

  it('rotates a bearer, shows the new one, and links the two in their line', async () => {
    const tab = await stage.as('owner:billing');
    const { connectionId: old } = await newest();
    await tab.press('Rotate bearer');
    await tab.confirm('Rotate');
    await tab.sees('Its bearer was rotated');
    const { baseUrl } = await api('/v1/agents/billing');
    expect(await fateOf({ baseUrl, bearer: await tab.copied('Bearer') })).toBe('COMPLETED');
    await tab.confirm('Done');
    await tab.dialog.waitFor({ state: 'detached' });
    expect(await tab.page.locator('main').innerText()).not.toMatch(/Revoked|superseded/i);

    const { replacedBy } = await show(stage.gateway, old);
    await tab.follow(replacedBy);
    await tab.press('Automatic renewal');
    await tab.page.getByLabel('Renew', { exact: true }).selectOption('Automatically');
    await tab.page.getByLabel('The old bearer stops').selectOption('1 day later');
    await tab.confirm('Save');
    await tab.dialog.waitFor({ state: 'detached' });
    await tab.shows(/It is renewed automatically.*stops 1 day later/);
    expect(await show(stage.gateway, replacedBy)).toMatchObject({
      renew: 'auto',
      overlapSeconds: 86_400,
    });
  });

  it("names a connection's agreement, and offers each role its own part", async () => {
    await api('/v1/agreements/desk', {
      agents: { owner: 'billing', names: ['billing'] },
      peers: { owner: 'support' },
    });
    await fateOf(await outboundOf(stage.gateway, 'support', 'billing'));
    const { connectionId } = await newest();
    const offersTo = async (...roles: Parameters<typeof stage.as>) => {
      const tab = await stage.as(...roles);
      await tab.go('/nowhere');
      await tab.go(`/connections/${connectionId}`);
      await tab.sees('Its agreement renews it');
      return tab.page.locator('.page-head').getByRole('button').allInnerTexts();
    };
    expect(await offersTo('owner:billing')).toEqual(['Rotate bearer', 'Suspend', 'Revoke']);
    expect(await offersTo('owner:support', 'auditor')).toEqual([
      'Send a test message',
      'Show bearer',
      'Rotate bearer',
      'Revoke',
    ]);

    const tab = await stage.as('owner:billing');
    await tab.press('Suspend');
    await tab.confirm('Suspend');
    await tab.page.getByRole('button', { name: 'Resume' }).waitFor();
    expect(await offersTo('responder')).toEqual(['Suspend as admin', 'Revoke']);
    await tab.press('Resume');
    await tab.confirm('Resume');
    await tab.sees('The suspension is lifted.');

    expect(await tab.links()).toContain('desk');
    await tab.press('Revoke');
    await tab.confirm('Revoke');
    await tab.sees('It has ended for good.');
    await tab.press('Reinstate');
    await tab.confirm('Reinstate');
    await tab.sees('Agreements cover them again.');
    expect(await api(`/v1/connections/${connectionId}/line`)).toMatchObject({
      stopsAgreements: false,
    });
  });

  it('asks a partner by the name that it is shown under, and opens the answer', async () => {
    const tab = await stage.as('owner:support', 'auditor');
    await tab.go('/connections');
    await tab.press('Ask to pair');
    await tab.fill('The agent to call', helpdesk.shown);
    await tab.fill('Your agent', 'support');
    await tab.page.keyboard.press('Tab');
    await tab.confirm('Send request');
    const statusUrl = await tab.copied('Link to the request');
    await tab.go('/invitation');
    await tab.fill('Invitation link', ` <${statusUrl}> `);
    await tab.press('Read the terms');
    await tab.sees('still waits for its owner');

    const [{ id: request, from: peer }] = (await partner.api('/v1/pairing-inbox')).items;
    const offer = { agent: 'helpdesk', peer, request, obligations: TWO_AN_HOUR };
    first = (await partner.api('/v1/connections', offer)).connectionId;
    await tab.press('Read the terms');
    await tab.sees('What is offered');
    expect(await tab.offers()).toEqual(['Accept', 'Decline']);
    await tab.press('Accept');
    await tab.follow('Go to the connection');
    await tab.sees("The partner's gateway keeps the count");
  });

  it('says that a renewal waits, and for whom', async () => {
    const tab = await stage.as('owner:support', 'auditor');
    await act(partner, first, 'suspend');
    await eventually(() => show(stage.gateway, first)).toMatchObject({ status: 'suspended' });
    const offer = { agent: 'helpdesk', peer: await didOf('support'), replaces: first, send: true };
    const { connectionId } = await partner.api('/v1/connections', offer);
    await tab.sees('A renewal is waiting');
    await tab.follow('Review');
    await tab.sees('the renewal waits until the partner resumes it');
    await tab.sees('Only the expiry and the bearer');
    await tab.press('Accept');
    await tab.follow('Go to the connection');
    await tab.sees('It waits for the partner to resume the connection');
    expect(await tab.page.locator('.page-head .status').innerText()).toBe('Unconfirmed');
    expect((await partner.api(`/v1/connections/${first}/line`)).waiting).toMatchObject([
      { connectionId, awaits: 'resumption' },
    ]);
    await act(partner, first, 'resume');
    await eventually(() => show(stage.gateway, first)).toMatchObject({ replacedBy: connectionId });
  });

  it("answers a partner's request, takes no other bearer for it, and tells when it is withdrawn", async () => {
    const tab = await stage.as('owner:billing');
    const asked = { agent: 'helpdesk', peer: await didOf('billing') };
    const { statusUrl } = await partner.api('/v1/pairing-requests', asked);
    const { invitation } = await api('/v1/connections', { agent: 'billing', peer: helpdesk.shown });
    const { bearer } = await partner.api('/v1/invitations/accept', { invitation });

    await tab.go('/approvals');
    await tab.follow('Set terms');
    await tab.sees('Pick at least one');
    await tab.page.getByLabel('Converse').check();
    await tab.fill('Caller', helpdesk.shown);
    await tab.press('Review the terms');
    await tab.press('Sign and invite');
    await tab.follow(/^conn_/);
    await tab.press('Enter acceptance');
    await tab.fill('Bearer', bearer);
    await tab.confirm('Complete');
    await tab.sees(/This bearer is for conn_.*, and not for/);
    await tab.confirm('Cancel');

    expect((await partner.api('/v1/pairing-inbox')).items).toHaveLength(1);
    await tab.press('Withdraw');
    await tab.confirm('Withdraw');
    await tab.sees('The invitation was withdrawn on this gateway.');
    await eventually(() => partner.api('/v1/pairing-inbox')).toMatchObject({ items: [] });
    await tab.page.goto(statusUrl);
    await tab.shows('The owner has withdrawn it.');
  });

  it('lists a line as one row, finds it, and keeps up with changes', async () => {
    const tab = await stage.as('owner:support', 'auditor');
    const statuses = () => tab.page.locator('tbody .status').allInnerTexts();
    await tab.go('/connections');
    await tab.fill('Search agents, purposes and ids', 'CLERK');
    await eventually(statuses).toEqual(['Active']);
    await tab.page.getByRole('switch', { name: 'Show renewed' }).click();
    await eventually(statuses).toEqual(['Active', 'Rotated']);
    await act(
      stage.gateway,
      (await api('/v1/connections?caller=clerk')).items[0].connectionId,
      'revoke',
    );
    await eventually(statuses).toEqual(['Revoked', 'Rotated']);
    await tab.shows('Ended');
    expect(await tab.page.locator('tbody').innerText()).not.toContain('Expires');
    const found = await api(`/v1/connections?withoutReplaced=true&search=${helpdesk.shown}`);
    expect(found.items).toHaveLength(3);
  });

  it("does not blame a runtime when the partner's gateway is down", async () => {
    const tab = await stage.as('owner:support', 'auditor');
    const { replacedBy } = await show(stage.gateway, first);
    expect(await fateOf(await outboundOf(stage.gateway, 'support', replacedBy))).toBe('COMPLETED');
    await partner.process.end('SIGTERM');
    await tab.go(`/connections/${replacedBy}`);
    await tab.press('Send a test message');
    await tab.fill('Message', 'mirror');
    await tab.confirm('Send');
    await tab.dialog.getByText('Failed').waitFor();
    expect(await tab.dialog.innerText()).toContain("The peer's host cannot be reached.");
  });

  it('stops promising a renewal once an owner has taken its key', async () => {
    await fateOf(await outboundOf(stage.gateway, 'support', 'billing'));
    const { connectionId } = await newest();
    const tab = await stage.as('owner:support', 'auditor');
    await tab.go('/connections');
    const row = () => tab.page.locator(`tr:has(a[href$="${connectionId}"])`).innerText();
    await eventually(row).toContain('Renews itself');

    const key = `${stage.gateway.data}/billing.key`;
    await stage.gateway.json('key', 'create', '--out', key);
    await stage.gateway.run('key', 'rotate', '--owner', 'billing', '--key', key);
    await eventually(row).toContain('Expires');
    await tab.go(`/connections/${connectionId}`);
    await tab.shows(/keeps its own key, so the agreement cannot renew it/);
  });
});

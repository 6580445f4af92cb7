import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { deskOf, keeper, startDesk } from '../reach/support.ts';
import { lacksBrowser } from '../support/browser.ts';
import { listen } from '../support/listener.ts';
import { cardOf, PRINCIPAL, registryOf } from '../support/registry.ts';
import { send, stateOf } from '../support/rpc.ts';
import { useStage } from './stage.ts';
import type { Visit } from './visit.ts';

const stage = useStage({ owners: ['finance'] });
const kept = keeper();

const api = (path: string, body?: object) => stage.gateway.api(`/v1${path}`, body);
const choose = (tab: Visit, label: string, value: string) =>
  tab.page.getByLabel(label, { exact: true }).selectOption(value);
const rowsOf = (tab: Visit) => tab.page.locator('.row-link').allInnerTexts();
const entryOf = (agent: string) => `/registry/entry?agent=${encodeURIComponent(agent)}`;
const outcomeOf = async (line) => stateOf(await send(line, 'hello'));

async function submit(tab: Visit, button: string) {
  await tab.confirm(button);
  await tab.dialog.waitFor({ state: 'detached' });
  await tab.settled();
}

const isBlocked = (tab: Visit) =>
  tab.dialog.locator('form').evaluate((form: any) => !form.checkValidity());

const deskWith = async (secret: () => string) =>
  kept(
    await startDesk({ admits: ({ headers }) => headers.authorization === `Bearer ${secret()}` }),
  );

describe.skipIf(lacksBrowser())('agents', () => {
  it('are added with a credential, which is never shown and can be changed when it fails', async () => {
    let secret = 'first-secret';
    const [desk, moved] = [await deskWith(() => secret), await deskWith(() => secret)];
    const tab = await stage.as('owner:finance');
    await tab.go('/agents');
    await tab.press('Add agent');
    await tab.fill('Name', 'billing');
    await tab.fill('URL', desk.url);
    await tab.confirm('Add agent');
    expect(await tab.dialog.getByRole('alert').innerText()).toMatch(/Give its credential and/);
    await choose(tab, 'Authentication', 'secret');
    await tab.fill('Credential', secret);
    await tab.dialog.getByText('Labels and disclosure').click();
    await tab.fill('Labels', 'Tier = back');
    await submit(tab, 'Add agent');
    await tab.sees('tier=back');
    const line = await stage.gateway.connect('billing');

    secret = 'second-secret';
    expect(await outcomeOf(line)).toBe('FAILED');
    await tab.go('/agents?health=failing');
    await tab.sees("The runtime refused the gateway's credential.");
    await tab.follow('billing');
    await tab.shows('That was the last delivery');
    await tab.press('Change runtime');
    await tab.fill('URL', moved.url);
    await tab.confirm('Save');
    await tab.sees('Give its credential again');
    await tab.fill('Credential', secret);
    await submit(tab, 'Save');
    expect([await outcomeOf(line), moved.texts]).toEqual(['COMPLETED', ['hello']]);
    expect(await tab.page.content()).not.toContain('-secret');
  });

  it('get a runtime behind OAuth and mutual TLS, and keep those when another setting changes', async () => {
    const cwd = stage.gateway.data;
    const words = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=desk
      -addext subjectAltName=IP:127.0.0.1 -keyout desk.key -out desk.crt`;
    execFileSync('openssl', words.split(/\s+/), { cwd, stdio: 'ignore' });
    const [key, cert] = ['key', 'crt'].map((end) => readFileSync(join(cwd, `desk.${end}`), 'utf8'));
    const desk = deskOf({ admits: ({ headers }) => headers.authorization === 'Bearer issued' });
    const server = createServer({ key, cert, ca: cert, requestCert: true }, (...exchange) => {
      void desk.handler(...exchange);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    kept({ stop: async () => server.close().closeAllConnections() });
    const login = kept(
      await listen(({ headers }, response) => {
        const token = headers.authorization === `Basic ${btoa('gateway:hush')}` ? 'issued' : 'no';
        response.end(JSON.stringify({ access_token: token, token_type: 'Bearer' }));
      }),
    );
    await api('/agents', { name: 'vault', owner: 'finance' });

    const tab = await stage.as('owner:finance');
    await tab.go('/agents/vault');
    await tab.press('Add a runtime');
    await tab.fill('URL', `https://127.0.0.1:${(server.address() as AddressInfo).port}`);
    await choose(tab, 'Authentication', 'oauth');
    await tab.fill('Token URL', login.url);
    await tab.fill('Client id', 'gateway');
    await tab.fill('Credential', 'hush');
    await tab.dialog.getByText('TLS, endpoint and headers').click();
    await tab.page.getByLabel('Trust a private CA').check();
    await tab.page.getByLabel('Show a client certificate').check();
    await tab.fill('CA certificate', cert);
    await tab.fill('Client certificate', cert);
    await tab.fill('Private key', key);
    await submit(tab, 'Save');

    await tab.press('Change runtime');
    await tab.dialog.getByText('TLS, endpoint and headers').click();
    await tab.fill("Callers' headers to pass on", 'X-Session-Id');
    await tab.shows('What answers for vault');
    await submit(tab, 'Save');
    await tab.sees('Private CA · Client certificate');
    await tab.sees('x-session-id');
    expect(await outcomeOf(await stage.gateway.connect('vault'))).toBe('COMPLETED');
  });

  it('are found by owner and label, and their owner edits labels and disclosure', async () => {
    await api('/agents', { name: 'helpdesk', owner: 'support', labels: { tier: 'front' } });
    const owner = await stage.as('owner:finance');
    await owner.go('/agents/vault');
    await owner.press('Edit labels');
    await owner.fill('Labels', 'tier: front');
    await submit(owner, 'Save');
    await owner.press('Make private');
    await submit(owner, 'Make private');
    expect((await fetch(`${stage.gateway.publicUrl}/agents/vault`)).status).toBe(404);
    await owner.follow('History and status');
    await owner.sees('Card history');

    const tab = await stage.as('admin');
    await tab.go('/agents/helpdesk');
    await tab.follow('tier=front');
    await expect.poll(() => rowsOf(tab)).toEqual(['helpdesk', 'vault']);
    await tab.page.getByLabel('Owner', { exact: true }).first().fill('fin');
    await tab.page.getByRole('option', { name: 'finance 2 agents' }).click();
    await tab.shows('Owner finance');
    await expect.poll(() => rowsOf(tab)).toEqual(['vault']);
  });

  it('offer each role only what it may do with that agent', async () => {
    const OWNERS = ['Edit labels', 'Make private', 'Add peer', "Rotate agent's key"];
    const ALL = ['Suspend', ...OWNERS, "Rotate owner's key"];
    async function offered(name: string, ...roles: Parameters<typeof stage.as>) {
      const tab = await stage.as(...roles);
      await tab.go(`/agents/${name}`);
      await tab.sees('Keys');
      return (await tab.offers()).filter((label) => ALL.includes(label));
    }
    expect(await offered('helpdesk', 'admin')).toEqual(ALL);
    expect(await offered('billing', 'owner:finance', 'auditor')).toEqual(OWNERS);
    expect(await offered('helpdesk', 'owner:finance', 'auditor')).toEqual([]);
    expect(await offered('helpdesk', 'responder')).toEqual(['Suspend']);
  });

  it('are given a peer, whose credential is changed, and which is removed', async () => {
    let secret = 'one';
    const desk = await deskWith(() => secret);
    const tab = await stage.as('owner:finance');
    await tab.go('/agents/billing');
    await tab.press('Add peer');
    await tab.fill('URL', desk.url);
    await choose(tab, 'Authentication', 'secret');
    await tab.fill('Credential', secret);
    await tab.confirm('Add');
    const baseUrl = await tab.dialog.getByRole('group').locator('pre').innerText();
    await submit(tab, 'Done');
    const { key: bearer } = await api('/api-keys', { role: 'agent', agent: 'billing' });
    expect(await outcomeOf({ baseUrl, bearer })).toBe('COMPLETED');

    secret = 'two';
    await tab.press('Change');
    await tab.fill('Credential', secret);
    await tab.confirm('Save');
    await submit(tab, 'Done');
    expect(await outcomeOf({ baseUrl, bearer })).toBe('COMPLETED');

    await tab.press('Remove');
    await submit(tab, 'Remove');
    await tab.sees('No peers');
    await send({ baseUrl, bearer }, 'late').catch(() => {});
    expect(desk.texts).toEqual(['hello', 'hello']);
  });

  it("have a leaked key replaced, and their owner's, which stops old bearers only if stolen", async () => {
    const line = await stage.gateway.connect('billing');
    const tab = await stage.as('admin');
    await tab.go('/agents/billing');
    await tab.press("Rotate agent's key");
    await choose(tab, 'The old key stays valid', '0');
    await submit(tab, 'Rotate');
    await tab.sees(/ended just now/);

    for (const isStolen of [false, true]) {
      await tab.press("Rotate owner's key");
      await tab.page.getByLabel('The old key is stolen or lost').setChecked(isStolen);
      await tab.confirm('Rotate');
      await tab.sees('Signed again');
      await submit(tab, 'Done');
      const outcome = await outcomeOf(line).catch(() => 'refused');
      expect(outcome === 'COMPLETED').toBe(!isStolen);
    }
  });

  it('say on the pair page what its address lacks, and pass on which actions are wanted', async () => {
    const tab = await stage.as('admin');
    const { did } = await api('/agents/billing');
    await tab.page.goto(`${stage.gateway.publicUrl}/pair`);
    await tab.sees('This address names no agent');
    await tab.page.goto(`${stage.gateway.publicUrl}/pair?peer=${encodeURIComponent(did)}`);
    await tab.page.getByLabel('Named actions').check();
    await tab.fill('Actions', 'refund');
    await tab.fill("Your agent's DID", (await api('/agents/helpdesk')).did);
    await tab.press('Send request');
    await tab.sees('Waiting for the owner');
    expect((await api('/pairing-inbox?agent=billing')).items).toMatchObject([
      { scopes: ['a2a.invoke'], note: 'Actions for "Named actions": refund' },
    ]);
  });
});

describe.skipIf(lacksBrowser())('the registry', () => {
  async function publish(tab: Visit, url: string, disclosure?: string) {
    await tab.go('/registry');
    await tab.press('Publish a card');
    await tab.fill('Card URL', url);
    if (disclosure) await tab.dialog.getByLabel('Disclosure').selectOption(disclosure);
    await tab.confirm('Publish');
  }

  it('keeps a card private when it is published again, and shows what changed', async () => {
    let card = cardOf({ name: 'Greeter' });
    const { url } = kept(await listen((_, response) => response.end(JSON.stringify(card))));
    const tab = await stage.as('admin');
    await publish(tab, url, 'private');
    await tab.press('Unpublish');
    await submit(tab, 'Unpublish');
    await tab.sees('Unpublished');
    for (const name of ['Greeter', 'Greeter', 'Welcomer']) {
      card = { ...card, name };
      await publish(tab, url);
      await tab.page.getByRole('heading', { name }).waitFor();
    }
    await tab.shows(/from "Greeter" to "Welcomer"/);
    expect(await tab.page.locator('.timeline > li').count()).toBe(3);
    expect((await api('/registry/search?text=Welcomer')).items).toMatchObject([
      { publication: { disclosure_class: 'private' } },
    ]);
    await tab.page.getByText('Show this card').last().click();
    await tab.sees('"name": "Greeter"');
  });

  it("makes no second agent for a publisher's URL, and calls a hosted one by its name", async () => {
    const { url } = kept(await listen((_, response) => response.end(JSON.stringify(cardOf()))));
    const { key } = await api('/api-keys', { role: 'publisher' });
    const { agent_id: id } = await registryOf(stage.gateway).publish(cardOf(), { url }, key);
    const tab = await stage.as('admin');
    await publish(tab, url);
    await tab.sees(`A publisher lists this URL as ${id}`);
    await tab.fill('Agent (optional)', id);
    await submit(tab, 'Publish');
    expect(await tab.page.locator('.toast').innerText()).not.toContain('A publisher');
    await tab.go('/registry');
    await tab.sees('Desk');
    const names = await rowsOf(tab);
    expect(names).toContain('billing');
    expect(names.filter((name) => name === 'Orders')).toHaveLength(1);
  });

  it('says before and after that a grant cuts an agent off, and takes no mistyped resource', async () => {
    const line = await stage.gateway.connect('billing');
    const tab = await stage.as('admin');
    await tab.go(entryOf(line.caller));
    await tab.press('Record a grant');
    await tab.fill('Principal', PRINCIPAL);
    for (const [text, why] of [
      [',', 'Name a resource'],
      ['biling', 'No agent is registered as biling'],
    ]) {
      await tab.fill('Resources', text);
      await tab.sees(why);
      expect(await isBlocked(tab)).toBe(true);
    }
    await tab.fill('Resources', 'vault');
    await tab.sees('It can then call only vault');
    await expect.poll(() => isBlocked(tab)).toBe(false);
    await submit(tab, 'Record');
    await tab.sees('Its grants limit whom it can call');
    expect(await outcomeOf(line)).toBe('REJECTED');

    await tab.page.getByRole('row').getByRole('button', { name: 'Revoke' }).click();
    await tab.sees("The agent's calls are then rejected");
    await submit(tab, 'Revoke');
    await tab.sees('It can call nobody');
    expect(await tab.page.getByRole('row').last().innerText()).not.toMatch(/in \d+ days/);
    await tab.go(`/agents/${line.caller}`);
    await tab.sees('It can call nobody');
  });

  it('shows a grant that is not in force as such', async () => {
    const registry = registryOf(stage.gateway);
    const { record_id: id } = await registry.grant('vault', { delegation_mode: 'delegable_once' });
    await registry.grant('helpdesk', { derives_from: id });
    await registry.grant('helpdesk', { effective_from: new Date(Date.now() + 9e6).toISOString() });
    await api(`/authority/grants/${id}/revoke`, {});
    const tab = await stage.as('responder');
    await tab.go(entryOf('helpdesk'));
    await tab.sees('Not begun');
    expect(await tab.page.getByRole('row').locator('.status').allInnerTexts()).toEqual([
      'Not begun',
      'Stopped: the grant that it derives from is not in force',
    ]);
    await tab.press('Change status');
    expect(await tab.dialog.locator('option').allInnerTexts()).toEqual([
      'Suspended',
      'Quarantined',
      'Compromised',
      'Under investigation',
    ]);
  });

  it('lets a restriction be corrected, and a revoked agent be reinstated but granted nothing', async () => {
    const line = await stage.gateway.connect('vault');
    await registryOf(stage.gateway).move('vault', 'restricted', { restrictions: ['inbund'] });
    const tab = await stage.as('admin');
    await tab.go(entryOf('vault'));
    await tab.sees('The gateway cannot keep "inbund"');
    await tab.press('Change status');
    await submit(tab, 'Change status');
    await tab.sees('It can be called, and can call nobody.');
    expect(await outcomeOf(line)).toBe('COMPLETED');

    await api('/registry/agents/vault/revoke', { reasonCode: 'key_leaked', basis: 'Case 7' });
    await tab.go('/agents/vault');
    await tab.sees('Reason: Key leaked');
    await tab.sees('Basis: Case 7');
    await tab.follow('History and status');
    await tab.sees('Revoked');
    expect(await tab.offers()).toEqual(['Change status', 'Reinstate']);
    await tab.press('Reinstate');
    await tab.fill('Basis', 'Appeal 8');
    await submit(tab, 'Reinstate');
    expect(await outcomeOf(line)).toBe('COMPLETED');
  });
});

import { createHash, generateKeyPairSync } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import type { Route } from 'playwright-core';
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { adminOf } from '../support/admin.ts';
import { lacksBrowser } from '../support/browser.ts';
import { eventually } from '../support/eventually.ts';
import { listen } from '../support/listener.ts';
import { startTiledLog } from '../witnesses/tiled-log.ts';
import { useStage } from './stage.ts';
import { OUTAGE, type Visit } from './visit.ts';

const stage = useStage({ owners: ['billing'], env: { HANDFAST_WITNESS_INTERVAL: '1s' } });
const api = (path: string, body?: object) => stage.gateway.api(path, body);

const rowOf = (tab: Visit, name: string) =>
  tab.page.getByRole('row').filter({ hasText: name }).last();
const pressIn = (tab: Visit, row: string, name: string) =>
  rowOf(tab, row).getByRole('button', { name, exact: true }).click();
async function offersIn(tab: Visit, row: string) {
  await tab.settled();
  await rowOf(tab, row).waitFor();
  return rowOf(tab, row).getByRole('button').allInnerTexts();
}
/** c2sp.org/tlog-cosignature */
function witnessKeyOf(name: string) {
  const { x } = generateKeyPairSync('ed25519').publicKey.export({ format: 'jwk' });
  const material = Buffer.from([4, ...Buffer.from(x!, 'base64url')]);
  const id = createHash('sha256').update(`${name}\n`).update(material).digest('hex').slice(0, 8);
  return `${name}+${id}+${material.toString('base64')}`;
}
const closed = (tab: Visit) => tab.dialog.waitFor({ state: 'detached' });

describe.skipIf(lacksBrowser())('in a browser', () => {
  let connectionId: string;
  let admin: Visit;
  let receiver: Awaited<ReturnType<typeof listen>>;
  const received: { body: string; headers: any }[] = [];
  let answer: Promise<number> | number = 200;

  beforeAll(async () => {
    for (const name of ['billing', 'shipping']) await api('/v1/agents', { name });
    const { invitation } = await api('/v1/connections', { agent: 'shipping', peer: 'billing' });
    ({ connectionId } = await api('/v1/invitations/accept', { invitation }));
    receiver = await listen(async (request, response) => {
      const body = await text(request);
      if (body.includes('channel.test')) received.push({ body, headers: request.headers });
      response.writeHead(await answer).end();
    });
    admin = await stage.as('admin');
  });
  afterAll(() => receiver.stop());

  it.each([
    { roles: ['admin'], buttons: ['Suspend', 'Revoke'], seesCallee: true },
    { roles: ['owner:billing'], buttons: ['Revoke'], seesCallee: false },
    { roles: ['owner:billing', 'auditor'], buttons: ['Revoke'], seesCallee: true },
    { roles: ['responder'], buttons: ['Suspend', 'Revoke'], seesCallee: true },
  ] as const)(
    'offers $roles only what the server allows',
    async ({ roles, buttons, seesCallee }) => {
      const tab = await stage.as(...roles);
      await tab.go(`/connections/${connectionId}`);
      expect((await tab.offers()).filter((name) => /^(Suspend|Revoke)$/.test(name))).toEqual(
        buttons,
      );
      const links = await tab.links();
      expect(links).toContain('billing');
      expect(links.includes('shipping')).toBe(seesCallee);
    },
  );

  it('keeps the focus near a button that has gone', async () => {
    await admin.press('Suspend');
    await admin.confirm('Suspend');
    await admin.page.getByRole('button', { name: 'Resume' }).waitFor();
    await admin.page.locator('.page-head:focus').waitFor();
    expect(await admin.offers()).not.toContain('Suspend');
  });

  describe('API keys', () => {
    it('names a wrong field by its label, and makes one key of two clicks', async () => {
      await admin.go('/access');
      await admin.press('Create API key');
      await admin.fill('Name', 'x'.repeat(201));
      await admin.confirm('Create');
      await admin.sees('Name: use at most 200 characters.');
      expect(await admin.dialog.getByLabel('Name').inputValue()).toHaveLength(201);

      await admin.fill('Name', 'nightly export');
      await admin.dialog
        .locator('[type=submit]')
        .evaluate((button: any) => (button.click(), button.click()));
      const key = await admin.copied('API key');
      await admin.confirm('Done');
      await closed(admin);
      await admin.shows('nightly export');
      expect(await admin.page.content()).not.toContain(key);
      expect((await api('/v1/api-keys')).items).toMatchObject([{ label: 'nightly export' }]);

      const status = async () =>
        (await adminOf(stage.gateway.adminUrl, key).request('/v1/status')).status;
      expect(await status()).toBe(200);
      await admin.press('Revoke');
      await admin.confirm('Revoke');
      await admin.sees('No active keys');
      expect(await status()).toBe(401);
    });

    it("shows an owner their expiring keys, to replace, and nobody else's", async () => {
      const expiresAt = new Date(Date.now() + 2 * 86_400_000).toISOString();
      await api('/v1/api-keys', { role: 'worker', agent: 'billing', label: 'invoices', expiresAt });
      await api('/v1/api-keys', { role: 'owner', owner: 'billing', label: 'pipeline', expiresAt });
      await api('/v1/api-keys', { role: 'worker', agent: 'shipping', label: 'parcels' });

      const owner = await stage.as('owner:billing');
      await owner.go('/access');
      await owner.sees('Expiring within a week');
      expect(await rowOf(owner, 'parcels').count()).toBe(0);
      expect(await offersIn(owner, 'pipeline')).toEqual([]);
      await pressIn(owner, 'invoices', 'Replace');
      await owner.confirm('Create');
      await owner.copied('API key');
      await owner.confirm('Done');
      const { items } = await api('/v1/api-keys?order=newest&status=active&limit=1');
      expect(items).toMatchObject([
        { label: 'invoices', role: 'worker', agent: expect.stringMatching(/billing$/) },
      ]);
      expect((await api('/v1/api-keys?status=expiring')).items).toHaveLength(2);

      const both = await stage.as('owner:billing', 'auditor');
      await both.go('/access');
      expect(await offersIn(both, 'parcels')).toEqual([]);
      expect(await offersIn(both, 'invoices')).toEqual(['Replace', 'Revoke']);
    });
  });

  describe('channels', () => {
    it('adds one, and tests it again after a change that keeps its URL and secret', async () => {
      await admin.go('/access/channels');
      await admin.press('Add channel');
      await admin.fill('Name', 'ops');
      await admin.fill('URL', receiver.url);
      const secret = await admin.dialog.getByLabel('Signing secret').inputValue();
      await admin.confirm('Add');
      await closed(admin);
      await pressIn(admin, 'ops', 'Change');
      await admin.dialog.getByLabel('Failing runtimes').uncheck();
      await admin.confirm('Save');
      await closed(admin);
      expect((await api('/v1/channels/ops')).events).toHaveLength(7);

      await pressIn(admin, 'ops', 'Test');
      await admin.confirm('Send');
      await closed(admin);
      await admin.shows('Healthy');
      const [{ body, headers }] = received;
      expect(new Webhook(secret).verify(body, headers)).toMatchObject({ type: 'channel.test' });
    });

    it('lets a slow dialog be closed, and brings it back with the failure', async () => {
      let respond!: (status: number) => void;
      answer = new Promise((resolve) => (respond = resolve));
      await pressIn(admin, 'ops', 'Test');
      await admin.confirm('Send');
      await admin.dialog.getByRole('button', { name: 'Hide' }).waitFor();
      await admin.page.keyboard.press('Escape');
      await admin.dialog.waitFor({ state: 'hidden' });
      respond(500);
      await admin.dialog.getByText('answered 500').waitFor();
      await admin.confirm('Cancel');
      await closed(admin);
      expect(await rowOf(admin, 'ops').innerText()).toMatch(/Failing[^]*answered 500/);
    });

    it('offers a change only to an admin and the owner, and bounds tests', async () => {
      await api('/v1/channels/invoices', { format: 'slack', url: receiver.url, owner: 'billing' });
      const [both, responder] = [
        await stage.as('owner:billing', 'auditor'),
        await stage.as('responder'),
      ];
      for (const tab of [both, responder]) await tab.go('/access/channels');
      expect(await offersIn(both, 'ops')).toEqual([]);
      expect(await offersIn(both, 'invoices')).toEqual(['Test', 'Change', 'New URL', 'Remove']);
      expect(await responder.offers()).toEqual([]);

      const tests = Array.from({ length: 11 }, () =>
        stage.gateway.request('/v1/channels/ops/test', {}),
      );
      expect((await Promise.all(tests)).map(({ status }) => status)).toContain(429);
    });

    it('says why a change was refused, when its row has gone meanwhile', async () => {
      await admin.go('/access');
      await admin.page.route('**/v1/channels/ops/remove', async (route) => {
        await api('/v1/channels/ops/remove', {});
        await route.continue();
      });
      await admin.go('/access/channels');
      await pressIn(admin, 'ops', 'Remove');
      await admin.confirm('Remove');
      await closed(admin);
      expect(await admin.page.locator('.toast:not(:empty)').innerText()).toBe(
        'There is no channel ops.',
      );
    });
  });

  describe('a session', () => {
    it('is marked as your own, and its end leaves a half-filled form as it was', async () => {
      await admin.go('/access/sessions');
      await admin.shows('This session');
      expect(await rowOf(admin, 'This session').innerText()).toContain('Admin');
      await admin.go('/access');
      await admin.press('Create API key');
      await admin.fill('Name', 'half');
      const { items } = await api('/v1/sessions');
      await api(`/v1/sessions/${items.find(({ roles }) => roles[0] === 'admin').id}/revoke`, {});
      await admin.shows('Your session has ended');

      const another = await admin.page
        .getByRole('link', { name: 'Use another account' })
        .getAttribute('href');
      const login = await fetch(stage.gateway.adminUrl + another, { redirect: 'manual' });
      expect(new URL(login.headers.get('location')!).searchParams.get('prompt')).toBe('login');

      await stage.signIn(admin, 'admin');
      await admin.page.getByText('Your session has ended').waitFor({ state: 'detached' });
      await admin.confirm('Create');
      await admin.copied('API key');
      await admin.confirm('Done');
      expect((await api('/v1/api-keys?order=newest')).items[0].label).toBe('half');
    });
  });

  it('keeps a failure in view while it asks again by itself, and shows the page after the outage', async () => {
    // It tries twice before it gives up, and the third request is held.
    const asked: Route[] = [];
    await admin.page.route(
      '**/v1/issuers?*',
      (route) => asked.push(route) < 3 && route.fulfill(OUTAGE),
      { times: 3 },
    );
    await admin.go('/access/issuers');
    await eventually(() => asked.length).toBe(3);
    await admin.sees('Trying again');
    expect(await admin.page.getByRole('alert').innerText()).toContain(OUTAGE.json.error.message);
    await asked[2].continue();
    await admin.sees('No issuers yet');
  });

  it('keeps a sign-in link through an outage, and signs in with it once', async () => {
    const tab = await stage.as('approver');
    await tab.page.route('**/auth/link', (route) => route.fulfill(OUTAGE));
    const { url } = await api('/v1/sign-in-links', { role: 'auditor' });
    await tab.page.goto(url);
    await tab.shows('The console cannot start');
    expect(await tab.page.getByRole('alert').innerText()).toContain(OUTAGE.json.error.message);
    await tab.page.unroute('**/auth/link');
    await tab.sees('Role: auditor');

    await tab.page.goto(url);
    await tab.sees('That link no longer works. You are still signed in as before.');
    await tab.page.context().clearCookies();
    await tab.page.goto(url);
    await tab.sees('handfast console');
    expect(await tab.page.getByRole('alert').innerText()).toMatch(/link/);
  });

  it('offers to freeze while what is frozen cannot be read', async () => {
    await admin.page.route('**/v1/freezes', (route) => route.fulfill(OUTAGE));
    onTestFinished(() => admin.page.unroute('**/v1/freezes'));
    await admin.page.goto(`${stage.gateway.adminUrl}/console/audit/incidents`);
    await admin.sees('This could not be loaded');
    expect(await admin.offers()).toEqual(
      expect.arrayContaining(['Freeze an owner', 'Freeze a partner']),
    );
  });

  it('keeps a long name within the window, and shows a line that is cut short when it is pointed at', async () => {
    const { name: peer } = await api('/v1/agents', { name: 'm'.repeat(60) });
    const purpose = 'Chase what is overdue. '.repeat(8).trim();
    await api('/v1/connections', { agent: 'billing', peer, purpose });
    await admin.go('/connections');
    const line = admin.page.locator('.aside', { hasText: purpose });
    await line.hover();
    expect(await line.getAttribute('title')).toBe(purpose);
    await line.click();
    await admin.sees('The other way');
    expect(await admin.page.evaluate('document.documentElement.scrollWidth > innerWidth')).toBe(
      false,
    );
  });

  it('watches a log, and raises its fork on every page, with the evidence', async () => {
    const log = await startTiledLog(['a', 'b']);
    onTestFinished(() => log.stop());
    await admin.go('/audit/witnesses');
    await admin.press('Watch a log');
    await admin.fill('URL', log.url);
    await admin.fill('Verifier key', log.key);
    await admin.confirm('Watch');
    await eventually(() => api('/v1/witness/logs')).toMatchObject({ items: [{ size: 2 }] });

    log.entries = ['a', 'rewritten'];
    await admin.go('/access');
    await admin.follow('See the evidence');
    await admin.shows('Forked');
    const saving = admin.page.waitForEvent('download');
    await admin.follow('Save evidence');
    const file = await (await saving).path();
    expect(await stage.gateway.json('witness', 'verify', file, '--key', log.key)).toMatchObject({
      status: 'forked',
    });
    await admin.press('Stop watching');
    await admin.confirm('Stop watching');
    await admin.sees('No log is watched');
  });

  it('adds a witness, says why it does not cosign, and removes it', async () => {
    await admin.go('/audit/witnesses');
    await admin.press('Add a witness');
    await admin.fill('URL', receiver.url);
    await admin.fill('Verifier key', witnessKeyOf('witness.test'));
    await admin.confirm('Add');
    await admin.sees('Failing');
    expect(await rowOf(admin, 'witness.test').innerText()).toContain('500');
    await admin.press('Remove');
    await admin.confirm('Remove');
    await admin.sees('Nobody cosigns this ledger');
  });

  it('rotates keys, and keeps the report of a theft in view after it has ended the session', async () => {
    const responder = await stage.as('responder');
    await responder.go('/access/keys');
    expect((await responder.offers()).filter((name) => name !== 'Copy')).toEqual([]);

    await admin.go('/access/keys');
    await admin.press('Rewrap');
    await admin.confirm('Rewrap');
    await admin.sees(/Sealed \d+ secrets again/);
    await admin.confirm('Done');
    await admin.press('Rotate');
    await admin.confirm('Rotate');
    expect(await admin.copied("The ledger's new key")).toBe((await api('/v1/audit/key')).key);
    await admin.confirm('Done');
    await admin.press('Rotate statement and registry keys');
    await admin.confirm('Rotate');
    await closed(admin);
    await admin.shows('Signs next');
    expect(await rowOf(admin, 'witness-1').innerText()).toContain('The start');

    await admin.press('Rotate all keys');
    await admin.dialog.getByLabel('The keys may have been stolen').check();
    await admin.confirm('Rotate all');
    // It signs everything again, which takes long beside other browsers.
    await admin.page.getByText('This report is not shown again.').waitFor({ timeout: 120_000 });
    expect(await admin.copied("The ledger's new key")).toBe((await api('/v1/audit/key')).key);
    const saving = admin.page.waitForEvent('download');
    await admin.follow('Save the report');
    const { replace } = JSON.parse(await readFile(await (await saving).path(), 'utf8'));
    expect(replace).toContainEqual(expect.objectContaining({ kind: 'channel', name: 'invoices' }));
    await admin.confirm('Done');
    await admin.sees('Your session has ended');
  }, 180_000);

  it('says that the ledger has forked, on a page that is open and on one that is loaded', async () => {
    await stage.signIn(admin, 'admin');
    await admin.page.getByText('Your session has ended').waitFor({ state: 'detached' });
    // As after a restore, it has signed for more records than it holds.
    const { checkpoint } = await api('/v1/audit/sealing');
    const database = await stage.gateway.session();
    await database.query('update ledger.sealing set known_checkpoint = $1', [
      checkpoint.replace(/\n\d+\n/, '\n99999\n'),
    ]);
    await database.end();

    const alarm = admin.page.locator('.alarm');
    await admin.shows('The gateway is not serving');
    expect(await alarm.innerText()).toContain('does not hold the 99999 records');
    await admin.page.reload();
    expect(await alarm.innerText()).toContain('does not hold the 99999 records');
  });
});

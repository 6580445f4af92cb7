import { readFile } from 'node:fs/promises';
import type { Browser } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { lacksBrowser, startBrowser } from '../support/browser.ts';
import { type Gateway, startGateway } from '../support/gateway.ts';
import { send as sendTo } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { startVisit, type Visit } from './visit.ts';

const MARKUP = '<img id="planted" src="/planted" onerror="noteFault(1)">';
const GUARDRAIL =
  'forbid (principal, action, resource)\nwhen { context.call.text like "*secret*" };';

let gateway: Gateway;
let agent: SdkAgent;
beforeAll(
  async () => void ([gateway, agent] = await Promise.all([startGateway(), startSdkAgent()])),
);
afterAll(() => Promise.all([gateway.stop(), agent.stop()]));

const pageAt = (url: string) => fetch(url, { headers: { accept: 'text/html' } });

describe('what ingress serves', () => {
  it('gives each page a strict policy with a new nonce, and lets its files be kept', async () => {
    const pages = await Promise.all(
      [gateway.adminUrl, `${gateway.publicUrl}/pair/accept`].map(pageAt),
    );
    const policies = pages.map(({ headers }) => headers.get('content-security-policy'));
    expect(pages[0].url).toBe(`${gateway.adminUrl}/console/`);
    expect(policies[0]).not.toBe(policies[1]);

    for (const page of pages) {
      const { headers } = page;
      expect(headers.get('content-security-policy')).toMatch(
        /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
      );
      expect(headers.get('content-security-policy')).not.toContain('unsafe');
      expect(headers.get('x-content-type-options')).toBe('nosniff');
      expect(headers.get('referrer-policy')).toBe('no-referrer');
      const script = await fetch(new URL(/src="([^"]+)"/.exec(await page.text())![1], page.url));
      expect(script.headers.get('cache-control')).toContain('immutable');
      expect(script.headers.get('content-encoding')).toBe('gzip');
      expect(script.headers.get('content-type')).toContain('javascript');
      await script.text();
    }
  });

  it("keeps the console's code off the public listener", async () => {
    const [file] = /assets\/console-[\w-]+\.js/.exec(
      await (await pageAt(gateway.adminUrl)).text(),
    )!;
    expect((await fetch(`${gateway.publicUrl}/pair/${file}`)).status).toBe(404);

    const html = await (await pageAt(`${gateway.publicUrl}/pair/accept`)).text();
    for (const path of html.match(/\/pair\/assets\/[\w-]+\.js/g)!)
      expect(await (await fetch(gateway.publicUrl + path)).text()).not.toMatch(/getSession|csrf/i);
  });

  it('reviews in public only an invitation that was signed here, as it was signed', async () => {
    for (const name of ['first', 'second']) await gateway.api('/v1/agents', { name });
    const policy = 'permit (principal, action, resource);';
    const { invitation } = await gateway.api('/v1/connections', {
      agent: 'first',
      peer: 'second',
      policy,
    });
    const signed = JSON.parse(Buffer.from(invitation.split('#')[1], 'base64url').toString());
    const review = async (changes: object) => {
      const invitation = Buffer.from(JSON.stringify({ ...signed, ...changes })).toString(
        'base64url',
      );
      const body = JSON.stringify({ invitation });
      return (await fetch(`${gateway.publicUrl}/pair/review`, { method: 'POST', body })).json();
    };

    // What it says of its scopes is not signed, and so is not believed.
    expect(await review({ scope_selections: [{ id: 'a2a.converse' }] })).toMatchObject({
      isOpen: true,
      consent: [],
      risk: null,
      hasOtherRules: true,
    });
    for (const changes of [
      { purpose: 'Another' },
      { sigs: {} },
      { connection_id: 'conn_0123456789' },
    ])
      expect(await review(changes)).toMatchObject({ error: 'invitation_invalid' });
  });
});

// Each test goes on from where the one before it stopped.
describe.skipIf(lacksBrowser())('in a browser', () => {
  let browser: Browser;
  let visit: Visit;
  let connectionUrl: string;

  beforeAll(async () => {
    browser = await startBrowser();
    visit = await startVisit(browser, [gateway.adminUrl, gateway.publicUrl]);
  });
  afterAll(() => browser.close());
  afterEach(() => visit.assertNoFaults());

  const signIn = async (role = 'admin', owner?: string) =>
    visit.page.goto((await gateway.api('/v1/sign-in-links', { role, owner })).url);

  async function send(text: string) {
    await visit.press('Send a test message');
    await visit.fill('Message', text);
    await visit.confirm('Send');
  }

  it('signs in by a link, and adds an agent from its URL', async () => {
    await signIn();
    await visit.open('Agents');
    await visit.press('Add agent');
    await visit.fill('Name', ' Billing ');
    await visit.fill('URL', 'nonsense');
    await visit.confirm('Add agent');
    await visit.dialog.getByRole('alert').waitFor();
    await visit.shows('Add an agent');
    await visit.fill('URL', agent.url);
    await visit.confirm('Add agent');
    await visit.shows('Does what a test says.');
    expect(await visit.copied('DID')).toBe((await gateway.api('/v1/agents/billing')).did);
  });

  it('takes a request on the pair page, which the owner answers with terms', async () => {
    const { did } = await gateway.api('/v1/agents', { name: 'support' });
    await visit.page.goto(await visit.copied('Pair page'));
    await visit.shows("Signed by the agent's key");
    await visit.page.getByLabel('Converse').check();
    await visit.fill("Your agent's DID", did);
    await visit.fill('Note to the owner', MARKUP);
    await visit.press('Send request');
    await visit.shows('Waiting for the owner');
    const statusUrl = visit.page.url();

    await visit.page.goto(`${gateway.adminUrl}/console/approvals`);
    await visit.shows(MARKUP);
    await visit.follow('Set terms');
    await visit.fill('Purpose', MARKUP);
    await visit.press('Review the terms');
    await visit.press('Change them');
    await visit.fill('Most calls', '10');
    await visit.shows('What the caller may do');
    await visit.press('Review the terms');
    await visit.press('Sign and invite');
    await visit.shows('The invitation is signed');

    await visit.page.goto(statusUrl);
    await visit.follow('Read the terms');
    await visit.shows('At most 10 calls in 1 hour.');
    expect(await visit.page.getByRole('main').innerText()).toContain(MARKUP);
    expect(await visit.page.getByRole('main').innerText()).toContain('Medium risk');
  });

  it("hands the invitation to the invitee's console, through sign-in, to be accepted", async () => {
    await visit.page.context().clearCookies();
    await visit.fill("Your console's address", gateway.adminUrl);
    await visit.press('Continue in my console');
    await visit.shows('handfast console');
    await signIn();
    await visit.shows('What is offered');
    await visit.press('Accept');
    await visit.page.waitForURL('**/console/invitation');
    await visit.follow('Go to the connection');
    await visit.shows('0 of 10');
    connectionUrl = visit.page.url();
    const { items } = await gateway.api('/v1/connections?agent=billing&caller=support');
    expect(items).toMatchObject([{ status: 'active', purpose: MARKUP }]);
  });

  it('sends a message, and shows the reply and its timeline', async () => {
    await send(`a secret ${MARKUP}`);
    await visit.shows(`echo: a secret ${MARKUP}`);
    expect(agent.texts()).toEqual([`a secret ${MARKUP}`]);
    await visit.follow('See the timeline');
    await visit.shows('Call received and decided');
    await visit.open('Tasks');
    await visit.page.getByRole('cell', { name: 'Completed' }).waitFor();
    await visit.shows(/support.*billing/);
  });

  it("marks a guardrail's error in place, and tries it on past calls before it is saved", async () => {
    await visit.open('Policy');
    await visit.shows('No guardrails are in force');
    await visit.follow('New guardrail');
    await visit.fill('Name', 'no-secrets');
    await visit.fill('Cedar', GUARDRAIL.replace('when {', 'when { ] '));
    await visit.shows('Line 2, column 8');
    expect(await visit.page.locator('[data-number="2"] mark').textContent()).toBe(']');
    await visit.fill('Cedar', GUARDRAIL.replace('.text', '.txet'));
    await visit.shows('The nearest is context.call.text.');
    expect(await visit.page.getByRole('button', { name: 'Save and enforce' }).isDisabled()).toBe(
      true,
    );
    await visit.fill('Cedar', GUARDRAIL.replace('.text', '.data.note'));
    await visit.shows(/reads context.call.data.note without/);

    await visit.fill('Cedar', GUARDRAIL);
    await visit.press('Try on past calls');
    await visit.shows('It would change 1 of 1 call');
    expect((await gateway.api('/v1/guardrails')).items).toEqual([]);
    await visit.press('Save and enforce');
    await visit.confirm('Enforce');
    await visit.page.getByRole('heading', { name: 'Versions' }).waitFor();
  });

  it('finds why a call was denied, and exports the record', async () => {
    await visit.open('Connections');
    await visit.shows(MARKUP);
    await visit.follow(/support.*billing/);
    await send('another secret');
    await visit.dialog.getByText('Rejected').waitFor();
    await visit.confirm('Done');

    await visit.open('Audit');
    await visit.page.getByLabel('Event').selectOption('Denied calls');
    await expect.poll(() => visit.page.getByRole('row').count()).toBe(2);
    await visit.shows('Guardrail denied');
    await visit.follow(/^Call$/);
    await visit.shows('From version 1 of the guardrail no-secrets');
    expect(await visit.page.getByRole('main').innerText()).toMatch(
      /like "\*secret\*".*"text": "another secret"/s,
    );

    await visit.open('Audit');
    await visit.press('Export');
    await visit.confirm('Seal the export');
    const [download] = await Promise.all([
      visit.page.waitForEvent('download'),
      visit.follow('Download'),
    ]);
    expect(await readFile(await download.path(), 'utf8')).toContain('guardrail_denied');
    await visit.confirm('Done');
  });

  it('shows a held call as waiting, and delivers it once it is approved', async () => {
    const { caller } = await gateway.connect('billing', {
      obligations: [{ type: 'require_principal_confirmation' }],
    });
    const text = `held ${MARKUP}`;
    const parts = [{ text }, { data: { account: 'LONG' } }];
    const message = { messageId: 'held', role: 'ROLE_USER', parts };
    const call = { from: caller, to: 'billing', message, returnImmediately: true };
    await fetch(`${gateway.adminUrl}/v1/calls`, {
      method: 'POST',
      headers: { authorization: `Bearer ${gateway.token}`, 'content-type': 'application/json' },
      body: JSON.stringify(call).replace('"LONG"', '9007199254740993'),
    });

    await visit.page.emulateMedia({ colorScheme: 'dark' });
    await visit.open('Overview');
    await visit.shows('Held call');
    expect(await visit.page.locator('.figures').innerText()).toMatch(/Calls\s+3\s.*Denied\s+1\s/s);
    await visit.page.getByRole('row', { name: 'Held call' }).click();
    await visit.shows(text);
    await visit.shows(/"account": 9007199254740993/);
    expect(agent.texts()).not.toContain(text);
    await visit.press('Approve and deliver');
    await expect.poll(agent.texts).toContain(text);
  });

  it('offers each of two owners their own part, and shows a renewal before it is signed', async () => {
    const actionsOf = async (owner: string) => {
      await signIn('owner', owner);
      await visit.page.getByRole('navigation').waitFor();
      await visit.go(connectionUrl.split('/console')[1]);
      return visit.page.locator('.page-head').locator('button, a:not(.back)').allInnerTexts();
    };
    expect(await actionsOf('support')).toEqual([
      'Send a test message',
      'Show bearer',
      'Rotate bearer',
      'Revoke',
    ]);
    expect(await actionsOf('billing')).toEqual(['Rotate bearer', 'Renew', 'Suspend', 'Revoke']);

    const connection = `/v1/connections/${connectionUrl.split('/').at(-1)}`;
    await gateway.api(`${connection}/suspend`, {});
    expect(await actionsOf('billing')).toEqual(['Rotate bearer', 'Revoke']);
    await visit.shows(/an admin/);
    await gateway.api(`${connection}/resume`, {});
    await visit.page.reload();

    await visit.follow('Renew');
    await visit.press('Review the terms');
    await visit.shows('At most 10 calls in 1 hour.');
    await visit.press('Sign and invite');
    await visit.page.getByText("It is in the inbox of the caller's owner.").waitFor();
    await signIn();
    await visit.page.getByRole('navigation').waitFor();
  });

  it('revokes a connection', async () => {
    await visit.page.goto(connectionUrl);
    await visit.press('Revoke');
    await visit.confirm('Revoke');
    await visit.page.getByText('It has ended for good.').waitFor();
    const [record] = (
      await gateway.api(`/v1/audit/records?limit=1&connection=${connectionUrl.split('/').at(-1)}`)
    ).items;
    expect(record).toMatchObject({
      type: 'ConnectionRevoked',
      actor: expect.stringMatching(/^link:/),
    });
  });

  it("shows a card's markup as text with its changes, and suspends its agent", async () => {
    const card = await (await fetch(`${agent.url}/.well-known/agent-card.json`)).json();
    for (const skills of [card.skills, []]) {
      const bytes = Buffer.from(JSON.stringify({ ...card, name: MARKUP, skills }));
      await gateway.api('/v1/registry/publications', {
        url: `${agent.url}/other.json`,
        card: bytes.toString('base64'),
      });
    }
    await visit.open('Registry');
    await visit.page.getByPlaceholder('Search names').fill('planted');
    await expect.poll(() => visit.page.getByRole('row').count()).toBe(2);
    await visit.shows(MARKUP);
    await visit.follow(MARKUP);
    await visit.shows('Breaking change');
    await visit.press('Suspend');
    await visit.confirm('Suspend');
    await visit.page.getByRole('button', { name: 'Restore' }).waitFor();
    expect((await gateway.api('/v1/registry/search?status=suspended')).items).toMatchObject([
      { name: MARKUP },
    ]);
  });

  it('says on each page that an agent is observed, while it is', async () => {
    const { name, baseUrl } = await gateway.api('/v1/agents', { name: 'old', upstream: agent.url });
    await gateway.api(`/v1/agents/${name}/observe`, { seconds: 600 });
    await sendTo({ baseUrl }, 'with no credential');
    const [{ id }] = await gateway.records({ observed: 'true' });
    await visit.page.goto(`${gateway.adminUrl}/console/audit/${id}`);
    await visit.shows('Observed, and not enforced');
    await visit.shows('It will be denied once all is enforced');
    await visit.open('Tasks');
    await visit.sees('To old');

    await gateway.api(`/v1/agents/${name}/enforce`, {});
    const notice = visit.page.getByText('Observed, and not enforced');
    await notice.waitFor({ state: 'detached' });
    expect(await notice.count()).toBe(0);
  });

  it('offers each role only what it may do, and signs out', async () => {
    await signIn('approver');
    await visit.page.waitForURL('**/console/approvals');
    expect(await visit.page.getByRole('navigation').getByRole('link').allInnerTexts()).toEqual([
      'Approvals',
    ]);

    await signIn('auditor');
    await visit.open('Agents');
    await visit.shows('Healthy');
    expect(await visit.page.getByRole('button', { name: 'Add agent' }).count()).toBe(0);
    await visit.press('Sign out');
    await visit.page.getByRole('heading', { name: 'Sign in' }).waitFor();
  });

  it('would notice a breach of the CSP, and a barrier', async () => {
    await visit.page.evaluate(
      `document.body.insertAdjacentHTML('beforeend', '<style>*{}</style><button></button>')`,
    );
    await expect.poll(() => visit.faults.pop()).toBe('CSP: style-src-elem');
    expect(await visit.barriers()).toEqual([expect.stringMatching(/^button-name/)]);
  });
});

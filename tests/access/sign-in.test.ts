import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { guessesAt } from '../agreements/teams.ts';
import { lacksBrowser, startBrowser } from '../support/browser.ts';
import { type Gateway, startGateway } from '../support/gateway.ts';
import { CLIENT, startProvider } from './provider.ts';

let gateway: Gateway;
let provider: Awaited<ReturnType<typeof startProvider>>;

beforeAll(async () => {
  provider = await startProvider();
  gateway = await startGateway({
    env: {
      HANDFAST_OIDC_ISSUER: provider.url,
      HANDFAST_OIDC_CLIENT_ID: CLIENT.client_id,
      HANDFAST_OIDC_CLIENT_SECRET: CLIENT.client_secret,
      HANDFAST_OIDC_SCOPES: 'profile',
      HANDFAST_OIDC_ROLES:
        'platform=admin, finance=approver, audit=auditor, billing-team=owner:billing',
    },
  });
  await provider.register(`${gateway.adminUrl}/auth/callback`);
});
afterAll(() => Promise.all([gateway.stop(), provider.stop()]));

const ask = (path: string, headers: Record<string, string>, body?: object) =>
  fetch(gateway.adminUrl + path, {
    headers,
    redirect: 'manual',
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
  });
const redeem = (link: string, headers = {}) =>
  ask('/auth/link', headers, { code: link.split('#code=')[1] });
const cookieOf = (response: Response) => response.headers.getSetCookie()[0].split(';')[0];

async function signIn() {
  const cookie = cookieOf(await redeem((await gateway.api('/v1/sign-in-links', {})).url));
  const session: any = await (await ask('/v1/session', { cookie })).json();
  return { ...session, cookie, headers: { cookie, 'x-csrf-token': session.csrfToken } };
}

describe('a sign-in link', () => {
  it('is printed by `up`, and works once however many try it', async () => {
    const [link] = /http\S+#code=\S+/.exec(gateway.process.output.stdout)!;
    expect((await redeem(link.slice(0, -4))).status).toBe(401);
    expect((await redeem(link, { 'sec-fetch-site': 'cross-site' })).status).toBe(403);

    expect((await redeem(link, { origin: 'http://example.test' })).status).toBe(403);

    const answers = await Promise.all([redeem(link), redeem(link), redeem(link)]);
    expect(answers.map(({ status }) => status).sort((a, b) => a - b)).toEqual([200, 401, 401]);
    const [cookie] = answers.flatMap(({ headers }) => headers.getSetCookie());
    expect(cookie).toMatch(/; HttpOnly; SameSite=Strict$/);
  });

  it('carries the role that `handfast console` asks for', async () => {
    const { url } = await gateway.json('console', '--role', 'Owner', '--owner', 'billing');
    const session = await ask('/v1/session', { cookie: cookieOf(await redeem(url)) });
    expect(await session.json()).toMatchObject({ roles: ['owner'], owners: ['billing'] });
  });
});

describe('a session', () => {
  it('acts only with its own CSRF token, from its own pages, and under its own name', async () => {
    const [{ cookie, headers, actor }, other] = [await signIn(), await signIn()];
    const add = async (sent: Record<string, string>) =>
      (await ask('/v1/agents', sent, { name: 'by-session' })).status;

    expect(await add({ cookie })).toBe(403);
    expect(await add({ cookie, 'x-csrf-token': other.csrfToken })).toBe(403);
    expect(await add({ ...headers, 'sec-fetch-site': 'same-site' })).toBe(403);
    expect(await add({ ...headers, 'sec-fetch-site': 'same-origin' })).toBe(200);
    const records = await gateway.records();
    expect(records.findLast(({ type }) => type === 'AgentAdded').actor).toBe(actor);
    expect(records.find((one) => one.actor === actor).data.linkedBy).toBe('admin');
    expect(JSON.stringify(records)).not.toContain(cookie.split('=')[1]);
  });

  it('is no key to the public listener', async () => {
    const { headers } = await signIn();
    const url = `${gateway.publicUrl}/authority/evaluate`;
    expect((await fetch(url, { method: 'POST', headers, body: '{}' })).status).toBe(401);
  });

  it('is over once its holder signs out, or an admin revokes it', async () => {
    const [leaving, revoked] = [await signIn(), await signIn()];
    const open = async () => (await gateway.api('/v1/sessions')).items;
    const [{ id, actor }] = await open();
    expect(actor).toBe(revoked.actor);

    await ask('/v1/session/end', leaving.headers, {});
    await gateway.api(`/v1/sessions/${id}/revoke`, {});
    for (const { cookie, actor: gone } of [leaving, revoked]) {
      expect((await ask('/v1/agents', { cookie })).status).toBe(401);
      expect(JSON.stringify(await open())).not.toContain(gone);
    }
  });
});

describe.skipIf(lacksBrowser())('OpenID Connect', () => {
  let browser: Browser;
  beforeAll(async () => void (browser = await startBrowser()));
  afterAll(() => browser.close());

  async function signInAs(account: string, path: string) {
    const page = await (await browser.newContext()).newPage();
    const callback = page.waitForRequest(/\/auth\/callback/);
    await page.goto(gateway.adminUrl + path);
    if (path.startsWith('/console/')) await page.getByRole('link', { name: /sign in/i }).click();
    await page.getByLabel('Account').fill(account);
    await page.keyboard.press('Enter');
    await page.waitForURL(`${gateway.adminUrl}/console/**`);
    const session = await page.evaluate(async () => (await fetch('/v1/session')).json());
    return { page, session, callback: (await callback).url() };
  }

  it("gives a person their groups' roles, and brings them back to their page", async () => {
    await gateway.api('/v1/agents', { name: 'invoices', owner: 'billing' });
    await gateway.api('/v1/agents', { name: 'payroll' });
    const { page, session } = await signInAs('billing-team+finance+other', '/console/agents');

    expect(session).toMatchObject({
      actor: 'oidc:billing-team+finance+other',
      name: 'Member of billing-team+finance+other',
      roles: ['approver', 'owner'],
      owners: ['billing'],
    });
    await page.getByRole('link', { name: 'invoices' }).waitFor();
    expect(await page.getByText('payroll').count()).toBe(0);
  });

  it("gives an auditor who is also an owner only their own agents' invitations", async () => {
    await gateway.api('/v1/agents', { name: 'refunds', owner: 'billing' });
    await gateway.api('/v1/agents', { name: 'travel' });
    await gateway.api('/v1/connections', { agent: 'refunds', peer: 'travel', send: true });
    const offer = { agent: 'travel', peer: 'refunds', send: true };
    const { invitation } = await gateway.api('/v1/connections', offer);
    const { page } = await signInAs(
      'billing-team+audit',
      '/auth/login?return_to=/console/approvals',
    );

    const inbox = await page.evaluate(async () => (await fetch('/v1/pairing-inbox')).json());
    expect(inbox).toMatchObject({ items: [{ invitation }, { invitation: null }] });
    await page.getByRole('link', { name: 'Review' }).waitFor();
    expect(await page.locator('.row-actions > *').allInnerTexts()).toEqual(['Review', 'Dismiss']);
  });

  it("tells an owner of another team's agents only if their other role may read all", async () => {
    const requestAs = async (account: string) => {
      const { page, session } = await signInAs(account, '/auth/login');
      const cookies = await page.context().cookies();
      const headers = {
        cookie: cookies.map(({ name, value }) => `${name}=${value}`).join('; '),
        'x-csrf-token': session.csrfToken,
      };
      return async (path: string, body?: object) => {
        const response = await ask(path, headers, body);
        return { status: response.status, body: await response.json() };
      };
    };
    await gateway.api('/v1/agents', { name: 'receipts', owner: 'billing' });
    const terms = { agents: { owner: 'billing' }, peers: { owner: 'legal' } };
    const guesses = guessesAt({ name: 'legal-asks', support: 'legal', terms }, 'receipts');
    const approver = await requestAs('billing-team+finance');
    const before = await guesses.ask(approver);
    await gateway.api('/v1/agents', { ...guesses.hidden, owner: 'legal' });

    expect(await guesses.ask(approver)).toEqual(before);
    expect(before).toMatchObject({ set: 200, from: { status: 404 } });
    expect(await guesses.ask(await requestAs('billing-team+audit'))).toMatchObject({
      from: { body: { allowed: true } },
      shown: { body: { callers: { names: [guesses.hidden.name] } } },
    });
  });

  it('turns away a person who is in no group with a role', async () => {
    const { page, session } = await signInAs('visitors', '/auth/login');
    expect(page.url()).toContain('error=no_role');
    expect(session.error.code).toBe('unauthenticated');
  });

  it('returns to no other site, and takes no callback that another attempt began', async () => {
    const { page, callback } = await signInAs('platform', '/auth/login?return_to=//example.test');
    expect(page.url()).toBe(`${gateway.adminUrl}/console/`);

    const cookie = cookieOf(await ask('/auth/login', {}));
    const { headers } = await ask(callback.slice(gateway.adminUrl.length), { cookie });
    expect(headers.get('location')).toBe('/console/sign-in?error=sign_in_failed');
    expect(headers.getSetCookie().join()).not.toContain('session');
  });
});

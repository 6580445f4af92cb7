import { rm } from 'node:fs/promises';
import { get } from 'node:https';
import { json } from 'node:stream/consumers';
import { verifyAgentCardSignature } from '@a2a-js/sdk';
import { selfSigned } from '@handfast/testing/certificates';
import { startEgressProxy } from '@handfast/testing/egress-proxy';
import { importJWK } from 'jose';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { CLIENT, startProvider } from '../access/provider.ts';
import { lacksBrowser, startBrowser } from '../support/browser.ts';
import { eventually } from '../support/eventually.ts';
import { startGateway, temporaryFolder } from '../support/gateway.ts';
import { lacks } from '../support/programs.ts';
import { send, stateOf } from '../support/rpc.ts';
import { startSdkAgent } from '../support/sdk-agent.ts';
import { startTlsFront } from '../support/tls-front.ts';

describe.skipIf(lacks('openssl'))('two gateways behind TLS, one with an egress proxy', () => {
  let folder, tls, proxy, issuer, agent, provider, customer, fronts, providerSettings, customerKey;

  beforeAll(async () => {
    tls = await selfSigned((folder = await temporaryFolder()));
    [proxy, issuer, agent] = await Promise.all([
      startEgressProxy(),
      startProvider(),
      startSdkAgent(),
    ]);
    fronts = {
      old: await startTlsFront(tls, () => provider.publicUrl),
      moved: await startTlsFront(tls, () => provider.publicUrl),
      customer: await startTlsFront(tls, () => customer.publicUrl),
      admin: await startTlsFront(tls, () => customer.adminUrl),
    };
    await issuer.register(`${fronts.admin.url}/auth/callback`);
    providerSettings = { NODE_EXTRA_CA_CERTS: tls.file, HANDFAST_PUBLIC_URL: fronts.old.url };
    const env = {
      NODE_EXTRA_CA_CERTS: tls.file,
      HTTPS_PROXY: proxy.url,
      no_proxy: 'example.test',
      HANDFAST_PUBLIC_URL: fronts.customer.url,
      HANDFAST_ADMIN_URL: fronts.admin.url,
      HANDFAST_OIDC_ISSUER: issuer.url,
      HANDFAST_OIDC_CLIENT_ID: CLIENT.client_id,
      HANDFAST_OIDC_CLIENT_SECRET: CLIENT.client_secret,
      HANDFAST_OIDC_ROLES: '"CN=Shop,DC=corp"=owner:shop',
      OTEL_TRACES_EXPORTER: 'zipkin',
    };
    [provider, customer] = await Promise.all([
      startGateway({ env: providerSettings }),
      startGateway({ env }),
    ]);
    await customer.api('/v1/agents', { name: 'shop' });
    customerKey = (await customer.api('/v1/api-keys', { role: 'agent', agent: 'shop' })).key;
  });
  afterAll(async () => {
    await Promise.all([provider?.stop(), customer?.stop(), agent?.stop(), issuer?.stop()]);
    for (const server of [proxy, ...Object.values(fronts)]) server.stop();
    await rm(folder, { recursive: true });
  });

  const fetchJson = (url) =>
    new Promise((resolve, reject) => {
      const options = { ca: tls.cert, agent: false, headers: { 'a2a-version': '1.0' } };
      get(url, options, (response) => resolve(json(response))).on('error', reject);
    });

  async function invite(name) {
    const callee = await provider.api('/v1/agents', { name, upstream: agent.url });
    const peer = (await customer.api('/v1/agents/shop')).did;
    return { ...callee, ...(await provider.api('/v1/connections', { agent: name, peer })) };
  }

  async function callAcross(connectionId) {
    const baseUrl = `${customer.publicUrl}/id/shop/peers/${connectionId}/`;
    return stateOf(await send({ baseUrl, bearer: customerKey }, 'hello'));
  }

  it('pair and call, before and after one of them moves', async () => {
    const before = await invite('billing');
    await customer.api('/v1/invitations/accept', { invitation: before.invitation });
    expect(await callAcross(before.connectionId)).toBe('COMPLETED');
    expect(proxy.tunnels).toContain(`127.0.0.1:${fronts.old.port}`);

    providerSettings.HANDFAST_MOVED_TO = fronts.moved.url;
    providerSettings.HANDFAST_OTHER_URLS = provider.publicUrl;
    await provider.restart();
    const after = await invite('refunds');
    expect(after.did).toBe(`did:web:127.0.0.1%3A${fronts.moved.port}:id:refunds`);
    expect(after.invitation.startsWith(fronts.moved.url)).toBe(true);
    await customer.api('/v1/invitations/accept', { invitation: after.invitation });
    expect(await callAcross(after.connectionId)).toBe('COMPLETED');
    expect(await callAcross(before.connectionId)).toBe('COMPLETED');

    await provider.api('/v1/agents/billing/refresh', {});
    expect(await fetchJson(`${fronts.old.url}/id/billing/did.json`)).toMatchObject({
      id: before.did,
    });
    expect(await provider.api('/v1/agents/billing')).toMatchObject({ baseUrl: before.baseUrl });
    const { origin } = await provider.json('audit', 'checkpoint');
    expect(origin).toBe(`127.0.0.1:${fronts.old.port}/ledger`);
  });

  it('witness the one that has moved at the host of its origin, whichever URL names it', async () => {
    const session = await customer.session();
    onTestFinished(() => session.end());
    await eventually(
      async () => (await session.query('select gateway from ledger.partners')).rows,
    ).toEqual([{ gateway: fronts.old.url }, { gateway: fronts.old.url }]);

    const byNewUrl = async (list: string, keyPath: string) => {
      await customer.api(list, { url: fronts.moved.url, key: (await provider.api(keyPath)).key });
      return (await customer.api(list)).items.map(({ url }) => url);
    };
    expect(await byNewUrl('/v1/witness/logs', '/v1/audit/key')).toEqual([
      `${fronts.old.url}/ledger`,
    ]);
    expect(await byNewUrl('/v1/witnesses', '/v1/witness/key')).toEqual([
      `${fronts.moved.url}/witness`,
    ]);
  });

  it('take a principal at the new host for their own, and not for one of another domain', async () => {
    const session = await provider.session();
    onTestFinished(() => session.end());
    const { did: principal } = await provider.api('/v1/agents/refunds');
    const grant = { agent: 'billing', principal, action_classes: ['order'] };
    await provider.api('/v1/authority/grants', grant);
    await eventually(
      async () => (await session.query('select domain from policy.grants')).rows,
    ).toEqual([{ domain: null }]);
  });

  it('give a signed card that keeps its caller at the URL which it came by', async () => {
    const { keys } = await fetchJson(`${fronts.old.url}/id/billing/.well-known/jwks.json`);
    const verify = verifyAgentCardSignature(() => importJWK(keys[0]));
    const path = '/id/billing/.well-known/agent-card.json';
    const inside = await fetch(provider.publicUrl + path, { headers: { 'a2a-version': '1.0' } });
    for (const [url, card] of [
      [provider.publicUrl, await inside.json()],
      [fronts.moved.url, await fetchJson(fronts.moved.url + path)],
      [fronts.old.url, await fetchJson(fronts.old.url + path)],
    ]) {
      expect(new Set(card.supportedInterfaces.map((one) => one.url))).toEqual(
        new Set([`${url}/id/billing/a2a`]),
      );
      await expect(verify(card)).resolves.toBeUndefined();
    }
  });

  it('start despite an OTEL_ value that they do not know, and say so', () => {
    const { stdout, stderr } = customer.process.output;
    expect(stdout + stderr).toContain('OTEL_TRACES_EXPORTER may name');
  });

  it.skipIf(lacksBrowser())(
    'keep an invitation through a sign-in at an HTTPS admin URL',
    async () => {
      const { invitation, connectionId } = await invite('shipping');
      const browser = await startBrowser();
      onTestFinished(() => browser.close());
      const context = await browser.newContext({ ignoreHTTPSErrors: true });
      const page = await context.newPage();
      const requested = [];
      page.on('request', (request) => requested.push(request.url()));

      const { hash } = new URL(invitation);
      await page.goto(`${fronts.admin.url}/console/invitation${hash}`);
      await page.getByRole('link', { name: /sign in/i }).click();
      await page.getByLabel('Account').fill('CN=Shop,DC=corp');
      await page.keyboard.press('Enter');
      await page.getByRole('button', { name: 'Accept', exact: true }).click();
      await page.getByText('The agents are paired').waitFor();

      expect(await callAcross(connectionId)).toBe('COMPLETED');
      expect(requested.join()).not.toContain(hash.slice(1, 200));
      const ours = (await context.cookies()).filter(({ name }) => name.includes('handfast'));
      expect(ours).toMatchObject([{ secure: true, httpOnly: true }]);
    },
  );
});

import { request } from 'undici';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { Pairing } from './support/admin.ts';
import { lacksBrowser, startBrowser } from './support/browser.ts';
import { type Gateway, startGateway } from './support/gateway.ts';
import { listen } from './support/listener.ts';
import { messageOf, requestOf, send, textOf } from './support/rpc.ts';
import { type SdkAgent, startSdkAgent } from './support/sdk-agent.ts';

type Site = Awaited<ReturnType<typeof listen>>;

let gateway: Gateway;
let agent: SdkAgent;
let ada: Pairing;
let listed: Site;
let unlisted: Site;

beforeAll(async () => {
  const site = () => listen((_, response) => response.setHeader('content-type', 'text/html').end());
  [listed, unlisted, agent] = await Promise.all([site(), site(), startSdkAgent()]);
  const env = { HANDFAST_CORS_ORIGINS: `https://app.example , ${listed.url.toUpperCase()}/` };
  gateway = await startGateway({ env });
  await gateway.api('/v1/agents', { name: 'ada.agent', upstream: agent.url });
  ada = await gateway.connect('ada.agent');
});
afterAll(() => Promise.all([gateway, agent, listed, unlisted].map((server) => server.stop())));

describe.each([
  ['the base URL', '/id/ada.agent', {}],
  ["the agent's own host", '', { host: 'ada.agent' }],
  ['a per-peer base URL', 'peer', {}],
])('a client that never reads the card, at %s', (_, where, host) => {
  let base: string;
  let bearer: string;
  beforeAll(async () => {
    const isPeer = where === 'peer';
    base = gateway.publicUrl + (isPeer ? `/id/${ada.caller}/peers/ada.agent` : where);
    bearer = isPeer
      ? (await gateway.json('api-key', 'create', '--role', 'agent', '--agent', ada.caller)).key
      : ada.bearer;
  });

  async function ask(method: string, path: string, json?: object) {
    const { statusCode, body } = await request(base + path, {
      method,
      headers: { ...host, authorization: `Bearer ${bearer}`, 'content-type': 'application/json' },
      body: json && JSON.stringify(json),
    });
    expect(statusCode).toBe(200);
    return (await body.json()) as any;
  }

  it.each(['/', ''])('is answered over JSON-RPC at "%s"', async (path) => {
    const { result } = await ask(
      'POST',
      path,
      requestOf('message/send', { message: messageOf('hi') }),
    );
    expect(textOf(result)).toBe('echo: hi');
  });

  it('is answered over HTTP+JSON, in both versions', async () => {
    const { task } = await ask('POST', '/message:send', { message: messageOf('hi') });
    expect(textOf(task)).toBe('echo: hi');
    for (const path of [`/tasks/${task.id}`, `/v1/tasks/${task.id}`])
      expect((await ask('GET', path)).id).toBe(task.id);
    expect((await ask('GET', '/tasks')).tasks[0].id).toBe(task.id);
    for (const path of ['/extendedAgentCard', '/v1/card'])
      expect((await ask('GET', path)).name).toBe('Test agent');
  });
});

it.each(['', 'v1/'])('answers a delete under a2a/%s with an empty object', async (version) => {
  const { id } = await send(ada, 'ask');
  const response = await fetch(
    `${ada.baseUrl}a2a/${version}tasks/${id}/pushNotificationConfigs/1`,
    {
      method: 'DELETE',
      headers: { authorization: `Bearer ${ada.bearer}` },
    },
  );
  expect([response.status, await response.text()]).toEqual([200, '{}']);
});

describe.skipIf(lacksBrowser())('a page', () => {
  let browser: Awaited<ReturnType<typeof startBrowser>>;
  beforeAll(async () => void (browser = await startBrowser()));
  afterAll(() => browser.close());

  /** A `fetch` by a page of this site, which gives "blocked" if the browser keeps the answer back. */
  async function fetchFrom(site: Site) {
    const page = await browser.newPage();
    await page.goto(site.url);
    return (url: string, init: object): Promise<any> =>
      page.evaluate(
        ([url, init]) =>
          fetch(url, init).then(
            async (response) => ({
              status: response.status,
              headers: Object.fromEntries(response.headers),
              text: await response.text(),
            }),
            () => 'blocked',
          ),
        [url, init] as const,
      );
  }
  const call = (method: string, headers: object = { authorization: `Bearer ${ada.bearer}` }) => ({
    method: 'POST',
    headers: { 'content-type': 'application/json', 'a2a-version': '1.0', ...headers },
    body: JSON.stringify(requestOf(method, { id: 'none', message: messageOf('from a page') })),
  });

  it('of any origin reads the public documents, and makes no call', async () => {
    const get = await fetchFrom(unlisted);
    const init = { headers: { 'a2a-version': '1.0' } };
    for (const [path, status] of Object.entries({
      'id/ada.agent/.well-known/agent-card.json': 200,
      'id/ada.agent//.well-known/did.json': 200,
      'id/ada.agent/representation.jwt': 200,
      'id/ada.agent/peers/other/.well-known/agent-card.json': 200,
      'id/nobody/.well-known/agent-card.json': 404,
      'jwks.json': 200,
      'ledger/key': 200,
      registry: 200,
    }))
      expect([path, (await get(`${gateway.publicUrl}/${path}`, init)).status]).toEqual([
        path,
        status,
      ]);

    expect(await get(`${ada.baseUrl}a2a`, call('SendMessage'))).toBe('blocked');
    expect(await get(`${ada.baseUrl}a2a/tasks/1.json`, init)).toBe('blocked');
    expect(await get(`${gateway.publicUrl}/agents`, {})).toBe('blocked');
    expect(agent.texts()).not.toContain('from a page');
  });

  it('of a listed origin sends, streams and reads refusals, but not the admin API', async () => {
    const ask = await fetchFrom(listed);
    const url = `${ada.baseUrl}a2a`;
    const authorization = `Bearer ${ada.bearer}`;
    const extension = { 'a2a-extensions': 'https://arp.run/ext/arp/v1' };
    for (const method of ['SendMessage', 'SendStreamingMessage']) {
      expect(await ask(url, call(method, { authorization, ...extension }))).toMatchObject({
        headers: extension,
        text: expect.stringContaining('echo: from a page'),
      });
    }
    expect(await ask(url, call('GetTask', {}))).toMatchObject({
      status: 401,
      headers: { 'www-authenticate': 'Bearer' },
    });
    const deletion = { method: 'DELETE', headers: { authorization } };
    expect((await ask(`${url}/tasks/none/pushNotificationConfigs/1`, deletion)).status).toBe(404);
    expect((await ask(`${gateway.publicUrl}/agents`, {})).status).toBe(200);

    expect(await ask(url, { ...call('SendMessage'), credentials: 'include' })).toBe('blocked');
    const asAdmin = { headers: { authorization: `Bearer ${gateway.token}` } };
    expect(await ask(`${gateway.adminUrl}/v1/agents`, asAdmin)).toBe('blocked');
  });
});

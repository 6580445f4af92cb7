import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { LinkingClient, parseAllowList, TokenRefused } from './index.ts';
import { redirectOf } from './link.ts';

let seen, grants, answerGrant, isAccepted;
async function answer(request, response) {
  const { url, headers } = request;
  const body = await text(request);
  if (url === '/token') {
    const [status, json] = answerGrant(grants.push({ headers, body }));
    response.writeHead(status, { 'content-type': 'application/json' });
    return response.end(JSON.stringify(json));
  }
  seen.push({ url, headers, body });
  const [, hops] = /^\/hops\/([1-9])/.exec(url) ?? [];
  if (hops) response.writeHead(308, { location: `/hops/${hops - 1}` });
  else if (url === '/loop') response.writeHead(307, { location: url });
  else if (!isAccepted(headers.authorization)) response.writeHead(401);
  response.end(body);
}
const server = createServer((...exchange) => void answer(...exchange));
await once(server.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${server.address().port}`;
const client = new LinkingClient({ allowList: parseAllowList('127.0.0.1'), allowListSetting: '' });

const requestTo = (path) => ({
  url: origin + path,
  method: 'POST',
  body: 'hello',
  timeoutMs: 30_000,
  maxBytes: 100,
});
const granted = (n) => [200, { access_token: `t${n}`, token_type: 'Bearer', expires_in: 600 }];
const bearers = () => seen.map(({ headers }) => headers.authorization);

let clients = 0;
let oauth;
const call = (method = 'request') => client.linkWith({ oauth })[method](requestTo('/'));

beforeEach(() => {
  [seen, grants, answerGrant, isAccepted] = [[], [], granted, () => true];
  oauth = { tokenUrl: `${origin}/token`, clientId: `c${++clients}`, secret: 's', scopes: [] };
});
afterEach(() => void vi.useRealTimers());
afterAll(async () => {
  await client.close();
  await once(server.close(), 'close');
});

describe('a redirect', () => {
  it.each([
    ['https://a.test/a', 307, '/a/', 'https://a.test/a/'],
    ['https://a.test/a', 308, 'http://a.test/a/', 'https://a.test/a/'],
    ['https://a.test/a', 302, '/a/', undefined],
    ['https://a.test/a', 307, '//b.test/a', undefined],
    ['https://a.test/a', 307, 'https://a.test:8443/a', undefined],
    ['https://a.test/a', 307, 'https://user@a.test/b', undefined],
    ['https://a.test/a', 307, undefined, undefined],
  ])('from %s, as %i to %s, leads to %s', (from, status, location, next) => {
    expect(redirectOf(from, status, location)).toBe(next);
  });

  it('keeps the body, the credential and our name, in a stream too', async () => {
    const link = client.linkWith({ credentials: { 'x-key': 'k' } });
    expect(await text((await link.stream(requestTo('/hops/3'))).body)).toBe('hello');
    expect(seen.at(-1)).toMatchObject({
      url: '/hops/0',
      headers: { 'x-key': 'k', 'user-agent': expect.stringMatching(/^handfast\/\d/) },
    });
  });

  it.each([
    ['/hops/4', 308, 4],
    ['/loop', 307, 1],
  ])('from %s is given up', async (path, status, requests) => {
    expect(await client.linkWith().request(requestTo(path))).toMatchObject({ status });
    expect(seen).toHaveLength(requests);
  });
});

describe('an access token', () => {
  it('is fetched once for calls that come together, and once more when they are refused', async () => {
    await Promise.all([call(), call(), call()]);
    expect(grants).toHaveLength(1);
    isAccepted = (bearer) => bearer === 'Bearer t2';
    const answers = await Promise.all([call(), call(), call('stream')]);
    expect(answers.map(({ status }) => status)).toEqual([200, 200, 200]);
    expect(grants).toHaveLength(2);
  });

  it('is renewed only once for one call', async () => {
    isAccepted = () => false;
    expect((await call()).status).toBe(401);
    expect(bearers()).toEqual(['Bearer t1', 'Bearer t2']);
  });

  it('is renewed before it expires, and serves until then if the server is down', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    await call();
    vi.setSystemTime(Date.now() + 550_000);
    await vi.waitFor(async () => expect((await call(), bearers().at(-1))).toBe('Bearer t2'));

    answerGrant = () => [503, {}];
    vi.setSystemTime(Date.now() + 550_000);
    expect((await call()).status).toBe(200);
    vi.setSystemTime(Date.now() + 50_000);
    await expect(call()).rejects.toMatchObject({ code: 'upstream_unreachable' });
  });

  it('is asked for in the form, if the server refuses HTTP Basic', async () => {
    answerGrant = (n) => (n === 1 ? [401, { error: 'invalid_client' }] : granted(n));
    await call();
    expect(grants[0].headers.authorization).toMatch(/^Basic /);
    expect(grants[1].body).toContain('client_secret=s');
  });

  it('is not shared with a client that has another secret', async () => {
    await call();
    oauth.secret = 'guess';
    answerGrant = () => [400, { error: 'invalid_client', error_description: 'Not guess' }];
    const error = await call().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(TokenRefused);
    expect(error.message).toMatch(/refused the client \(invalid_client\)\.$/);
    expect(seen).toHaveLength(1);
  });
});

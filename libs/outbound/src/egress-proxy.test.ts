import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createSecureContext } from 'node:tls';
import { selfSigned } from '@handfast/testing/certificates';
import { startEgressProxy } from '@handfast/testing/egress-proxy';
import { afterAll, beforeEach, expect, it, vi } from 'vitest';
import { egressProxyIn, isExempt } from './egress-proxy.ts';
import { GuardedClient, parseAllowList } from './index.ts';

const folder = await mkdtemp(join(tmpdir(), 'handfast-test-'));
const tls = await selfSigned(folder, 'DNS:agent.test,DNS:unknown.test,DNS:mixed.test');
const server = createServer(tls, ({ headers }, response) => response.end(JSON.stringify(headers)));
await once(server.listen(0, '127.0.0.1'), 'listening');
const { port } = server.address();
const proxy = await startEgressProxy();

// No real name is looked up, and the only address that is allowed is this file's own.
const ADDRESSES = {
  'agent.test': ['127.0.0.1'],
  'impostor.test': ['127.0.0.1'],
  'mixed.test': ['127.0.0.1', '127.0.0.2'],
};
const resolve = async (host) => ADDRESSES[host].map((address) => ({ address, family: 4 }));

async function get(host, environment = {}) {
  const all = {
    https_proxy: '',
    no_proxy: '',
    NO_PROXY: '',
    HTTPS_PROXY: proxy.url,
    ...environment,
  };
  for (const [name, value] of Object.entries(all)) vi.stubEnv(name, value);
  const guard = { allowList: parseAllowList('127.0.0.1'), allowListSetting: 'THE_LIST', resolve };
  const client = new GuardedClient(guard, createSecureContext({ ca: tls.cert }));
  const request = { url: `https://${host}:${port}/`, timeoutMs: 30_000, maxBytes: 1_000 };
  const { body } = await client.request(request).finally(() => client.close());
  return JSON.parse(body.toString());
}

beforeEach(() => void (proxy.tunnels.length = 0));
afterAll(() => (server.close(), proxy.stop(), rm(folder, { recursive: true })));

it("tunnels by name, and keeps the proxy's password from the host", async () => {
  expect(Object.keys(await get('agent.test')).sort()).toEqual(['connection', 'host', 'user-agent']);
  expect(proxy.tunnels).toEqual([`agent.test:${port}`]);
});

it.each(['.TEST', '127.0.0.0/8'])('goes direct with NO_PROXY=%s', async (NO_PROXY) => {
  expect((await get('agent.test', { NO_PROXY })).host).toBe(`agent.test:${port}`);
  expect(proxy.tunnels).toEqual([]);
});

it.each(['127.0.0.2', 'mixed.test'])('does not ask the proxy for %s', async (host) => {
  await expect(get(host, { HANDFAST_PROXY_RESOLVES: 'true' })).rejects.toMatchObject({
    code: 'address_refused',
  });
  expect(proxy.tunnels).toEqual([]);
});

it('leaves a name that it cannot check to the proxy only if told to', async () => {
  await expect(get('unknown.test')).rejects.toThrow('HANDFAST_PROXY_RESOLVES');
  expect(proxy.tunnels).toEqual([]);
  await get('unknown.test', { HANDFAST_PROXY_RESOLVES: 'True' });
  expect(proxy.tunnels).toHaveLength(1);
});

it('sends nothing to a host that the proxy has wrongly led it to', async () => {
  await expect(get('impostor.test')).rejects.toThrow('ERR_TLS_CERT_ALTNAME_INVALID');
});

it("names the proxy's refusal, and not its password", async () => {
  const HTTPS_PROXY = proxy.url.replace('http://', '').replace('p%40ss', 'wrong');
  await expect(get('agent.test', { HTTPS_PROXY })).rejects.toMatchObject({
    code: 'upstream_unreachable',
    message: `agent.test:${port} cannot be reached through HTTPS_PROXY (it answers HTTP 407).`,
  });
});

it.each([
  ['*', 'a.test', true],
  ['other.test, A.test.', 'a.test', true],
  ['*.a.test', 'b.a.test', true],
  ['a.test', 'ba.test', false],
  ['a.test:443', 'b.a.test', true],
  ['a.test:8443', 'a.test', false],
  ['[::1]', '::1', true],
  ['[::1]:443', '::1', true],
  ['0.1', '127.0.0.1', false],
  ['loopback', '127.0.0.1', false],
])('with NO_PROXY=%s, going direct to %s is %s', (no_proxy, host, expected) => {
  const settings = egressProxyIn({ https_proxy: 'proxy.test:3128', no_proxy });
  expect(isExempt(settings, { host, port: '443', addresses: [host] })).toBe(expected);
});

it('refuses a kind of proxy that it cannot use', () => {
  expect(() => egressProxyIn({ HTTPS_PROXY: 'socks5://proxy.test' })).toThrow('HTTPS_PROXY must');
});

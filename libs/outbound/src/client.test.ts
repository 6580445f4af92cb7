import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { GuardedClient, parseAllowList } from './index.ts';

// No real name is looked up: one name leads to this file's listener, and the rest do not exist.
async function resolve(hostname) {
  if (hostname === 'agent.test') return [{ address: '127.0.0.1', family: 4 }];
  throw Object.assign(new Error('No such name'), { code: 'ENOTFOUND' });
}

const routes = {
  '/echo?q=1': async (request, response) =>
    response.end(`${request.method} ${request.headers['x-test']} ${await text(request)}`),
  '/100': (_, response) => response.end('x'.repeat(100)),
  '/unfinished': (_, response) => response.write('x'.repeat(100)),
  '/silent': () => {},
  '/broken': (request) => request.socket.destroy(),
  '/redirect': (_, response) => response.writeHead(307, { location: '/100' }).end(),
};
let seen = [];
let connections = 0;
const server = createServer((request, response) => {
  seen.push({ path: request.url, closed: once(response, 'close') });
  routes[request.url](request, response);
}).on('connection', () => (connections += 1));
await once(server.listen(0, '127.0.0.1'), 'listening');
const { port } = server.address();

const [open, strict] = ['127.0.0.1', ''].map(
  (list) =>
    new GuardedClient({ allowList: parseAllowList(list), allowListSetting: 'THE_LIST', resolve }),
);
const limits = { timeoutMs: 30_000, maxBytes: 100 };
const get = (path, changes) =>
  open.request({ url: `http://127.0.0.1:${port}${path}`, ...limits, ...changes });

beforeEach(() => {
  seen = [];
});
afterAll(async () => {
  await Promise.all([open.close(), strict.close()]);
  await once(server.close(), 'close');
});

describe('GuardedClient', () => {
  it('posts to an allowed address, found by name', async () => {
    const url = `http://agent.test:${port}/echo?q=1`;
    const response = await get('', { url, method: 'POST', headers: { 'x-test': 'a' }, body: 'é' });
    expect([response.status, response.body.toString()]).toEqual([200, 'POST a é']);
  });

  it.each(['127.0.0.1', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]', 'agent.test'])(
    'refuses loopback written as %s, without connecting',
    async (host) => {
      const before = connections;
      await expect(
        strict.request({ url: `http://${host}:${port}/100`, ...limits }),
      ).rejects.toMatchObject({
        code: 'address_refused',
        message: expect.stringContaining('THE_LIST'),
      });
      expect(connections).toBe(before);
    },
  );

  it('hands back a redirect and does not follow it', async () => {
    expect(await get('/redirect')).toMatchObject({ status: 307, headers: { location: '/100' } });
    expect(seen.map(({ path }) => path)).toEqual(['/redirect']);
  });

  it('takes an answer at the size limit, and hangs up on one byte more', async () => {
    expect((await get('/100')).body).toHaveLength(100);
    await expect(get('/unfinished', { maxBytes: 99 })).rejects.toMatchObject({
      code: 'limit_exceeded',
    });
    await seen[1].closed;
  });

  it.each(['/silent', '/unfinished'])('hangs up on %s when time is up', async (path) => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const answer = get(path);
    await once(server, 'request');
    vi.advanceTimersByTime(limits.timeoutMs).useRealTimers();
    await expect(answer).rejects.toMatchObject({ code: 'upstream_timeout' });
    await seen[0].closed;
  });

  it('hangs up when its caller aborts, and sends nothing after that', async () => {
    const controller = new AbortController();
    const answer = get('/silent', { signal: controller.signal });
    await once(server, 'request');
    controller.abort(new Error('Stopped'));
    await expect(answer).rejects.toThrow('Stopped');
    await expect(get('/100', { signal: controller.signal })).rejects.toThrow('Stopped');
    await seen[0].closed;
    expect(seen).toHaveLength(1);
  });

  it('never repeats a request whose connection broke', async () => {
    await expect(get('/broken')).rejects.toMatchObject({ code: 'upstream_invalid' });
    expect(seen).toHaveLength(1);
  });

  it.each([
    ['upstream_unreachable', `http://absent.test:${port}/100`],
    ['upstream_unreachable', `https://127.0.0.1:${port}/100`],
    ['invalid_request', `http://user@127.0.0.1:${port}/100`],
    ['invalid_request', `http://:password@127.0.0.1:${port}/100`],
    ['invalid_request', `ftp://127.0.0.1:${port}/100`],
    ['invalid_request', '/100'],
  ])('gives %s, and sends nothing (%#)', async (code, url) => {
    await expect(get('', { url })).rejects.toMatchObject({ code });
    expect(seen).toEqual([]);
  });
});

describe('a request with a permit', () => {
  it('sends nothing while that has lapsed, and is made once when it has been renewed', async () => {
    const isLive = vi.fn(() => true).mockReturnValueOnce(false);
    const permit = { isLive, renew: vi.fn(async () => {}) };
    expect((await get('/100', { permit })).status).toBe(200);
    expect([seen.length, isLive.mock.calls.length]).toEqual([1, 2]);
    expect(permit.renew.mock.calls.length).toBeGreaterThan(1);
  });

  it('sends nothing if that is withdrawn once there is a connection', async () => {
    const withdrawn = new Error('Withdrawn.');
    const renew = vi.fn().mockResolvedValueOnce(undefined).mockRejectedValue(withdrawn);
    await expect(get('/100', { permit: { isLive: () => false, renew } })).rejects.toBe(withdrawn);
    expect(seen).toEqual([]);
  });

  it('ends at its time limit if that is never live', async () => {
    const permit = { isLive: () => false, async renew() {} };
    await expect(get('/100', { permit, timeoutMs: 50 })).rejects.toMatchObject({
      code: 'upstream_unreachable',
    });
    expect(seen).toEqual([]);
  });
});

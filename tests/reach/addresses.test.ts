import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { startAgent } from '../runtimes/agents.ts';
import { NOW, sendStreaming } from '../runtimes/support.ts';
import { uniqueName } from '../support/admin.ts';
import { eventually } from '../support/eventually.ts';
import { listen } from '../support/listener.ts';
import { messageOf, post, requestOf, rpc, send, stateOf } from '../support/rpc.ts';
import { type SharedGateway, sharedGateway } from '../support/shared-gateway.ts';
import { addAs, closedOrigin, keeper, KINDS, startDesk } from './support.ts';

let gateway: SharedGateway;
const kept = keeper();
beforeAll(async () => {
  gateway = await sharedGateway();
});

describe.concurrent.each(KINDS)('a %s', (kind) => {
  const add = (url: string, options?: object) => addAs(gateway, kind, url, options);

  it.each([
    ['an inner port', async () => `${await closedOrigin()}/rpc`, '', '/rpc'],
    ['an inner port, behind a prefix', async () => `${await closedOrigin()}/rpc`, '/a', '/a/rpc'],
    ['a path without the prefix', () => '/rpc', '/a', '/a/rpc'],
    ['a path outside the prefix, rightly', () => '/rpc', '/a', '/rpc'],
    ['nothing', () => undefined, '/a', '/a'],
  ])('is found when its card names %s', async (_, named, prefix, path) => {
    const agent = kept(await startDesk({ card: { url: await named() }, prefix, path }));
    const line = await add(agent.url + prefix);
    expect([line.endpoint, line.added.warnings]).toEqual([agent.url + path, undefined]);
    expect(stateOf(await send(line, 'hello'))).toBe('COMPLETED');
    expect(agent.texts).toEqual(['hello']);
  });

  it('is not mistaken for another agent that listens on its inner port', async () => {
    const other = kept(await startDesk());
    const agent = kept(await startDesk({ card: { url: other.url } }));
    await send(await add(agent.url, { credential: 'secret' }), 'hello');
    expect([agent.texts, other.requests]).toEqual([['hello'], []]);
  });

  it('is called at another host that its card rightly names, and there alone', async () => {
    const [agent, other] = [kept(await startDesk()), kept(await startDesk())];
    const front = kept(await startDesk({ card: { url: agent.url }, path: '/none' }));
    const line = await add(front.url, { credential: 'secret' });
    expect(line.added.warnings).toEqual([expect.stringContaining('carry the credential there')]);
    expect(JSON.stringify(agent.requests)).not.toContain('secret');
    await send(line, 'hello');
    expect(agent.headersOf('message/send')).toMatchObject([{ authorization: 'Bearer secret' }]);

    await agent.stop();
    const { body } = await line.change({});
    expect(body.warnings[0]).toContain(`Nothing answers as an A2A agent at ${agent.url}`);

    front.desk.card = { url: other.url };
    for (const changes of [{}, { endpoint: other.url }])
      expect(JSON.stringify(await line.change(changes))).toContain('Give its credential again');
    expect(JSON.stringify(other.requests)).not.toContain('secret');
  });

  it.each([
    ['0.3', true],
    ['1.0', true],
    ['0.3', false],
    ['1.0', false],
  ] as const)(
    'that speaks %s is called, though its old card says 1.0 (a probe is let in: %s)',
    async (speaks, isOpen) => {
      const agent = kept(await startDesk({ card: { protocolVersion: '1.0' }, speaks }));
      agent.desk.admits = ({ method }) => isOpen || method === 'GET';
      const line = await add(agent.url);
      agent.desk.admits = undefined;
      const tasks = await Promise.all([send(line, 'one'), send(line, 'two')]);
      expect([tasks.map(stateOf), agent.texts.length]).toEqual([['COMPLETED', 'COMPLETED'], 2]);
      const wrong = agent.headersOf(speaks === '1.0' ? 'message/send' : 'SendMessage');
      expect(wrong.length > 0).toBe(speaks === '1.0' && !isOpen);
    },
  );

  it('gets the headers that were named for it, and the trace, in every request', async () => {
    const agent = kept(await startDesk());
    const line = await add(agent.url, { forwardHeaders: ['X-Session-Id'] });
    const passed = {
      'x-session-id': 'session-7',
      traceparent: `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01`,
      tracestate: 'vendor=1',
    };
    const request = requestOf('SendMessage', { message: messageOf('hold'), configuration: NOW });
    const { result } = await post(line, request, { ...passed, 'a2a-version': '1.0', 'x-b': 'no' });
    await eventually(() => agent.headersOf('tasks/get').length).toBeGreaterThan(0);
    const canceled = await rpc(line, 'CancelTask', { id: result.task.id });
    await eventually(() => agent.headersOf('tasks/cancel')).toHaveLength(1);

    for (const { headers } of agent.requests.filter(({ method }) => method)) {
      expect(headers).toMatchObject({
        ...passed,
        'user-agent': expect.stringMatching(/^handfast/),
      });
      expect([headers['x-b'], headers.authorization]).toEqual([undefined, undefined]);
    }
    const records = await gateway.records({ connection: line.connectionId });
    expect(JSON.stringify([canceled, records])).not.toContain('session-7');
    expect((await line.change({ forwardHeaders: ['Authorization'] })).status).toBe(400);
  });

  it("keeps a task at the address that began it, with that address's last secret", async () => {
    const [old, next] = [kept(await startDesk()), kept(await startDesk())];
    const line = await add(old.url, { credential: 'first' });
    const [asked, held] = [await send(line, 'ask'), await send(line, 'hold', NOW)];
    await eventually(() => old.headersOf('tasks/get').length).toBeGreaterThan(0);
    await line.change({ credential: 'second' });
    const address = kind === 'peer' ? { endpoint: next.url } : { upstream: next.url };
    expect((await line.change({ ...address, credential: 'moved' })).status).toBe(200);
    await eventually(async () => (await send(line, 'new'), next.texts)).toContain('new');

    const message = messageOf('answer', { taskId: asked.id });
    expect(stateOf((await rpc(line, 'SendMessage', { message })).result.task)).toBe('COMPLETED');
    expect(old.texts).toContain('answer');
    expect(old.headersOf('message/send').at(-1)?.authorization).toBe('Bearer second');
    await rpc(line, 'CancelTask', { id: held.id });
    await eventually(() => old.headersOf('tasks/cancel')).toMatchObject([
      { authorization: 'Bearer second' },
    ]);
    expect(next.headersOf('tasks/cancel')).toEqual([]);
  });
});

describe.concurrent('an agent on an official SDK', () => {
  it.each([
    ['1.0', 'JSONRPC'],
    ['1.0', 'HTTP+JSON'],
    ['0.3', 'JSONRPC'],
    ['0.3', 'HTTP+JSON'],
  ] as const)('on %s over %s is found by a probe that starts no work', async (version, binding) => {
    const agent = kept(await startAgent({ version, binding, streaming: true }));
    (agent.card.supportedInterfaces?.[0] ?? agent.card).url = `${await closedOrigin()}/a2a`;
    const { added, endpoint } = await addAs(gateway, 'runtime', agent.url);
    expect([endpoint, added.warnings, agent.texts]).toEqual([`${agent.url}/a2a`, undefined, []]);
  });
});

it("dates the card of a peer's endpoint", async () => {
  const { baseUrl } = await addAs(gateway, 'peer', kept(await startDesk()).url);
  const url = `${baseUrl}.well-known/agent-card.json`;
  const headers = { 'if-modified-since': (await fetch(url)).headers.get('last-modified')! };
  expect((await fetch(url, { headers })).status).toBe(304);
});

describe.concurrent('the command line', () => {
  it('streams through a redirect, and leaves one to another origin alone', async () => {
    const other = kept(await startDesk());
    const card = { url: '/old', capabilities: { streaming: true } };
    const done = { result: { kind: 'task', id: 't', status: { state: 'completed' } } };
    let location = '/new';
    const agent = kept(
      await listen(({ url }, response) => {
        if (url === '/old') return response.writeHead(307, { location }).end();
        if (url !== '/new') return response.end(JSON.stringify({ name: 'Moved', ...card }));
        response.writeHead(200, { 'content-type': 'text/event-stream' });
        return response.end(`data: ${JSON.stringify(done)}\n\n`);
      }),
    );
    const line = await addAs(gateway, 'runtime', agent.url);
    expect(await (await sendStreaming(line, 'hello')).text()).toContain('TASK_STATE_COMPLETED');
    location = other.url;
    expect((await send(line, 'hello')).metadata.reason).toBe('runtime_invalid');
    expect(other.requests).toEqual([]);
  });

  it('says where calls go, and warns of a dead endpoint and of a scheme that is not met', async () => {
    const securitySchemes = { sso: { type: 'oauth2' } };
    const agent = kept(await startDesk({ card: { securitySchemes } }));
    const [name, endpoint] = [uniqueName('desk'), `${await closedOrigin()}/rpc?user=1`];
    const flags = ['--upstream', agent.url, '--endpoint', endpoint];
    const { status, stdout, stderr } = await gateway.run('agent', 'add', name, ...flags);
    expect([status, stdout]).toEqual([0, expect.stringContaining(`calls go to ${endpoint}`)]);
    expect(stderr).toMatch(/^warning: .*OAuth.*\nwarning: Nothing answers.*ECONNREFUSED/);
    expect(await gateway.json('agent', 'refresh', name, '--no-endpoint')).toMatchObject({
      upstream: `${agent.url}/`,
      warnings: [expect.stringContaining('asks for an OAuth access token')],
    });
  });

  it('says before the change that a new card is a breaking one', async () => {
    const [old, next] = [
      kept(await startDesk({ card: { skills: [{ id: 'pay' }, { id: 'ask' }] } })),
      kept(await startDesk({ card: { skills: [{ id: 'ask' }] } })),
    ];
    const { name, baseUrl } = await addAs(gateway, 'runtime', old.url);
    const skills = async () =>
      ((await (await fetch(`${baseUrl}.well-known/agent-card.json`)).json()) as any).skills;
    const file = join(gateway.data, `${name}.yaml`);
    await writeFile(file, `version: 1\nagents: [{ name: ${name}, upstream: "${next.url}" }]`);
    const warning = expect.stringMatching(/breaking change.*skill removed \(pay\)/);
    const move = ['agent', 'refresh', name, '--upstream', next.url];

    const [planned, foreseen] = await Promise.all([
      gateway.json('apply', '-f', file, '--dry-run'),
      gateway.json(...move, '--dry-run'),
    ]);
    expect(planned.items).toMatchObject([{ action: 'update', warnings: [warning] }]);
    expect(foreseen.compatibility.classification).toBe('breaking');
    expect(await skills()).toHaveLength(2);

    expect(await gateway.run(...move)).toMatchObject({ status: 0, stderr: warning });
    expect(await skills()).toHaveLength(1);
  });
});

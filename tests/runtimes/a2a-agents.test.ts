import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort } from '@handfast/local-servers';
import { afterAll, beforeAll, describe, it } from 'vitest';
import { uniqueName } from '../support/admin.ts';
import { eventually } from '../support/eventually.ts';
import { type SharedGateway, sharedGateway } from '../support/shared-gateway.ts';
import { listen } from '../support/listener.ts';
import { getTask, messageOf, rpc, send, stateOf, textOf } from '../support/rpc.ts';
import { chunksOf, type Shape, startAgent } from './agents.ts';
import { host, library, NOW, reaches, runExample, sendStreaming } from './support.ts';

let gateway: SharedGateway;
const servers: { stop(): Promise<void> }[] = [];

beforeAll(async () => {
  gateway = await sharedGateway();
});
afterAll(() => Promise.all(servers.map((server) => server.stop())));

const PLAIN: Shape = { version: '1.0', binding: 'JSONRPC', streaming: false };

async function scene(shape: Shape, options: object = {}) {
  const agent = await startAgent(shape);
  servers.push(agent);
  return { agent, pairing: await host(gateway, { upstream: agent.url, ...options }) };
}

const SHAPES = (['1.0', '0.3'] as const).flatMap((version) =>
  (['JSONRPC', 'HTTP+JSON'] as const).flatMap((binding) =>
    [true, false].map((streaming) => ({ version, binding, streaming })),
  ),
);

describe.concurrent('an A2A agent', () => {
  it.for(SHAPES)('on $version over $binding, streaming: $streaming', async (shape, { expect }) => {
    const { agent, pairing } = await scene(shape);
    const chunksSoFar = (id: string) => async () => chunksOf(await getTask(pairing, id));

    expect(chunksOf(await send(pairing, 'plain'))).toEqual(['plain', 'done']);
    expect(agent.calls).toHaveLength(1);

    const long = await send(pairing, 'hold on', NOW);
    await eventually(chunksSoFar(long.id)).toEqual(['hold on']);
    await eventually(() => agent.called(/subscribe/i)).toBe(Number(shape.streaming));
    agent.release('hold on');
    expect(chunksOf(await reaches(pairing, long.id, 'COMPLETED'))).toEqual(['hold on', 'done']);

    const unwanted = await send(pairing, 'hold for a cancel', NOW);
    await eventually(chunksSoFar(unwanted.id)).toEqual(['hold for a cancel']);
    expect(stateOf((await rpc(pairing, 'CancelTask', { id: unwanted.id })).result)).toBe(
      'CANCELED',
    );
    await eventually(() => agent.canceled).toHaveLength(1);

    const asked = await send(pairing, 'ask');
    expect(stateOf(asked)).toBe('INPUT_REQUIRED');
    const message = messageOf('this one', { taskId: asked.id });
    await rpc(pairing, 'SendMessage', { message, configuration: NOW });
    expect(chunksOf(await reaches(pairing, asked.id, 'COMPLETED'))).toEqual(['this one', 'done']);

    const stream = await sendStreaming(pairing, 'streamed');
    expect(await stream.text()).toMatch(/"done"[^]*TASK_STATE_COMPLETED/);
    // The later turn, and the streaming caller's.
    expect(agent.called(/stream/i)).toBe(shape.streaming ? 2 : 0);
  });

  it.for([
    ['is cut short, by asking for the task', '', 'COMPLETED', undefined],
    ['holds nonsense, by failing', 'data: <html>\r\n\r\n', 'FAILED', 'runtime_invalid'],
  ])('is followed when its stream %s', async ([, tail, state, reason], { expect }) => {
    const answerIn = (state: string) =>
      JSON.stringify({ result: { task: { id: 't', status: { state } } } });
    const agent = await listen(({ method, headers }, response) => {
      const supportedInterfaces = [{ url: agent.url, protocolVersion: '1.0' }];
      const card = { name: 'Rough', capabilities: { streaming: true }, supportedInterfaces };
      if (method === 'GET') response.end(JSON.stringify(card));
      else if (headers.accept !== 'text/event-stream') response.end(answerIn('completed'));
      else {
        response.setHeader('content-type', 'text/event-stream; charset=utf-8');
        response.end(`\uFEFF: hello\r\n\r\ndata: ${answerIn('working')}\r\n\r\n${tail}`);
      }
    });
    servers.push(agent);
    const pairing = await host(gateway, { upstream: agent.url });
    await (await sendStreaming(pairing, 'hello')).text();
    const [task] = (await rpc(pairing, 'ListTasks', {})).result.tasks;
    expect([stateOf(task), task.metadata.reason]).toEqual([state, reason]);
  });

  it('is told of a cancel that came before it had named its task', async () => {
    const { agent, pairing } = await scene(PLAIN);
    const ids = await Promise.all(
      [1, 2, 3, 4].map(async (n) => {
        const { id } = await send(pairing, `hold ${n}`, NOW);
        return (await rpc(pairing, 'CancelTask', { id })).result.id;
      }),
    );
    await Promise.all(ids.map((id) => reaches(pairing, id, 'CANCELED')));
    await eventually(() => agent.texts.length - agent.canceled.length).toBe(0);
  });

  it('gets its own credential, in the header that its card names, and never the token', async ({
    expect,
  }) => {
    const agent = await startAgent({ ...PLAIN, apiKey: 's3cret' });
    servers.push(agent);
    const [name, file] = [uniqueName('keyed'), join(gateway.data, 'credential.txt')];
    await writeFile(file, '\uFEFF s3cret\r\n\r\n');
    const added = await gateway.json(
      'agent',
      'add',
      name,
      '--upstream',
      agent.url,
      '--credential-file',
      file,
    );
    expect(added.runtime).toMatchObject({ kind: 'a2a', hasCredential: true });
    const pairing = await gateway.connect(name);

    expect(stateOf(await send(pairing, 'hello'))).toBe('COMPLETED');
    expect(agent.calls[0]!.headers.authorization).toBeUndefined();
    expect(JSON.stringify([added, await gateway.records()])).not.toContain('s3cret');

    await gateway.api(`/v1/agents/${name}/refresh`, { credential: 'wrong' });
    await eventually(async () => (await send(pairing, 'again')).metadata.reason).toBe(
      'runtime_unauthorized',
    );
    expect(await gateway.json('runtime', 'show', name)).toMatchObject({
      status: 'failing',
      failure: 'runtime_unauthorized',
    });
  });

  it('gets a new signed card by a refresh, which keeps its declarations', async ({ expect }) => {
    const { agent, pairing } = await scene(PLAIN, { idempotent: true });
    agent.card.skills[0].id = 'second';
    const { runtime } = await gateway.api(`/v1/agents/${pairing.callee}/refresh`, {});
    expect(runtime.idempotent).toBe(true);
    const card: any = await (await fetch(`${pairing.baseUrl}.well-known/agent-card.json`)).json();
    expect(card).toMatchObject({ skills: [{ id: 'second' }] });
    expect(card.signatures).not.toHaveLength(0);
  });

  it('does not delay another by being slow', async ({ expect }) => {
    const [slow, quick] = await Promise.all([scene(PLAIN), scene(PLAIN)]);
    const held = Array.from({ length: 40 }, (_, n) => `hold ${n}`);
    const sends = held.map((text) => send(slow.pairing, text));
    await eventually(() => held.every(slow.agent.isHolding)).toBe(true);

    expect(stateOf(await send(quick.pairing, 'hello'))).toBe('COMPLETED');
    expect(await gateway.api(`/v1/runtimes/${slow.pairing.callee}`)).toMatchObject({ running: 40 });
    held.forEach(slow.agent.release);
    await Promise.all(sends);
  });

  it('can verify the statement, which is signed once for many calls', async ({ expect }) => {
    const { agent, pairing } = await scene(PLAIN);
    await Promise.all([send(pairing, 'one'), send(pairing, 'two')]);
    const [first, second] = agent.calls.map(({ headers }) => headers);
    const jwt: string = first['handfast-statement'];
    expect(second['handfast-statement']).toBe(jwt);

    const options = { gateway: `${gateway.publicUrl}/`, agent: pairing.did };
    expect(await library.verifyStatement(new Headers(first), options)).toMatchObject({
      ok: true,
      caller: expect.stringContaining(pairing.caller),
      connectionId: pairing.connectionId,
      action: 'relay_to_principal',
      obligations: [],
    });

    const [header, payload, signature] = jwt.split('.') as [string, string, string];
    const claims = { ...JSON.parse(Buffer.from(payload, 'base64url').toString()), action: 'pay' };
    const altered = [header, Buffer.from(JSON.stringify(claims)).toString('base64url'), signature];
    const verdicts = await Promise.all([
      library.verifyStatement({}, options),
      library.verifyStatement(altered.join('.'), options),
      library.verifyStatement(jwt, { ...options, agent: `${pairing.did}-other` }),
      library.verifyStatement(jwt, { ...options, now: new Date(Date.now() + 180_000) }),
      library.verifyStatement(jwt, { ...options, gateway: agent.url }),
    ]);
    expect(verdicts.map(({ reason }: any) => reason)).toEqual([
      'missing',
      'invalid',
      'foreign',
      'expired',
      'keys_unavailable',
    ]);
  });

  it('runs as in the example, and refuses a call that bypasses the gateway', async ({
    expect,
    onTestFinished,
  }) => {
    const port = await freePort();
    const { callee, did, ...pairing } = await host(gateway, {});
    const env = { GATEWAY: gateway.publicUrl, AGENT_DID: did, PORT: `${port}` };
    await runExample('a2a-agent.mjs', env, onTestFinished).listening();
    await gateway.api(`/v1/agents/${callee}/refresh`, { upstream: `http://127.0.0.1:${port}` });

    expect(textOf(await send(pairing, 'hi'))).toMatch(
      new RegExp(`^Hello, did:.*${pairing.caller}`),
    );
    expect((await fetch(`http://127.0.0.1:${port}/rpc`, { method: 'POST' })).status).toBe(401);
  });
});

import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { GetTaskRequest, SendMessageRequest, Task } from '@a2a-js/sdk';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { Pairing } from './support/admin.ts';
import { clientOf, legacyClientOf } from './support/clients.ts';
import { eventually } from './support/eventually.ts';
import { type SharedGateway, sharedGateway } from './support/shared-gateway.ts';
import { getTask, messageOf, post, requestOf, rpc, send, stateOf, textOf } from './support/rpc.ts';
import { type SdkAgent, startLegacySdkAgent, startSdkAgent } from './support/sdk-agent.ts';

const ARP = 'https://arp.run/ext/arp/v1';

let gateway: SharedGateway;
let agent: SdkAgent;
let pairing: Pairing;

beforeAll(async () => {
  [gateway, agent] = await Promise.all([sharedGateway(), startSdkAgent()]);
  pairing = await gateway.pair(agent.url);
});
afterAll(() => agent.stop());

it("takes an owner from three commands to a stock client's recorded call", async () => {
  const billing = await gateway.json('agent', 'add', 'billing', '--upstream', agent.url);
  const shop = await gateway.json('agent', 'add', 'shop');
  const policy = join(gateway.data, 'rules.cedar');
  await writeFile(
    policy,
    'forbid (principal, action, resource)\r\nwhen { context.call.text like "*refund*" };',
  );
  const grant = ['--peer', shop.did, '--scope', 'a2a.converse', '--policy', policy];
  const { invitation } = await gateway.json('pair', 'propose', '--agent', 'billing', ...grant);
  const { bearer, connectionId } = await gateway.json('pair', 'accept', invitation, '--yes');

  const client = await clientOf({ baseUrl: billing.baseUrl, bearer });
  const ask = async (text: string): Promise<any> =>
    Task.toJSON(
      (await client.sendMessage(SendMessageRequest.fromJSON({ message: messageOf(text) }))) as Task,
    );
  const [allowed, denied] = [await ask('the invoice'), await ask('a refund')];

  expect([stateOf(allowed), textOf(allowed)]).toEqual(['COMPLETED', 'echo: the invoice']);
  expect([stateOf(denied), denied.metadata.reason]).toEqual(['REJECTED', 'policy_denied']);
  expect(agent.texts()).not.toContain('a refund');
  const { items } = await gateway.json('audit', 'list', '--connection', connectionId);
  const { publications } = await gateway.json('registry', 'show', 'billing');
  const cited = { snapshot: publications[0].card_digest };
  expect(items.filter(({ decision }: any) => decision)).toMatchObject([
    { id: denied.metadata.record_id, decision: 'deny', reason: 'policy_denied', data: cited },
    { id: allowed.metadata.record_id, decision: 'allow', reason: 'permitted', data: cited },
  ]);
  const { rules } = await gateway.json('audit', 'explain', denied.metadata.record_id);
  expect(rules).toEqual([{ id: 'policy1', text: expect.stringContaining('*refund*') }]);
});

describe('the official 1.3 client', () => {
  it('sends, gets and cancels, and the cancel reaches the runtime', async () => {
    const client = await clientOf(pairing);
    const configuration = { returnImmediately: true };
    const request = SendMessageRequest.fromJSON({ message: messageOf('hold 1.3'), configuration });
    const { id } = (await client.sendMessage(request)) as Task;
    const read = async () => Task.toJSON(await client.getTask(GetTaskRequest.fromJSON({ id })));
    await eventually(async () => stateOf(await read())).toBe('WORKING');
    const before = agent.canceled.length;

    const canceled = await client.cancelTask({ id, tenant: '', metadata: undefined });

    expect(stateOf(Task.toJSON(canceled))).toBe('CANCELED');
    await eventually(() => agent.canceled.length).toBe(before + 1);
  });

  it('gets the same card as the extended one', async () => {
    const card = await (await clientOf(pairing)).getAgentCard();
    expect(card).toMatchObject({ name: 'Test agent', skills: [{ id: 'echo' }] });
    const plain = await fetch(`${pairing.baseUrl}.well-known/agent-card.json?A2A-Version=1.0`);
    expect((await rpc(pairing, 'GetExtendedAgentCard')).result).toEqual(await plain.json());
  });
});

describe('the official 0.3 client', () => {
  const legacyMessage = (text: string): any => ({
    ...messageOf(text),
    kind: 'message',
    role: 'user',
    parts: [{ kind: 'text', text }],
  });

  it('sends and gets', async () => {
    const client = await legacyClientOf(pairing);
    const task: any = await client.sendMessage({ message: legacyMessage('old style') });
    expect(task).toMatchObject({
      kind: 'task',
      status: {
        state: 'completed',
        message: { parts: [{ kind: 'text', text: 'echo: old style' }] },
      },
    });
    expect(await client.getTask({ id: task.id })).toEqual(task);
    expect(await client.getAgentCard()).toMatchObject({ name: 'Test agent' });
  });

  it('cancels', async () => {
    const client = await legacyClientOf(pairing);
    const { id }: any = await client.sendMessage({
      message: legacyMessage('hold 0.3'),
      configuration: { blocking: false },
    });
    expect((await client.cancelTask({ id })).status.state).toBe('canceled');
  });
});

describe("RFC-0005's own form", () => {
  it.each([{}, { 'a2a-version': '1.0' }])(
    'is answered by a bare task, with %o',
    async (version) => {
      const headers = { ...version, 'a2a-extensions': `urn:unknown, ${ARP}` };
      const sent = await post(
        pairing,
        requestOf('message/send', { message: messageOf('hi') }),
        headers,
      );
      expect([stateOf(sent.result), textOf(sent.result)]).toEqual(['COMPLETED', 'echo: hi']);
      expect(sent.headers.get('a2a-extensions')).toBe(ARP);
      const got = await post(pairing, requestOf('tasks/get', { id: sent.result.id }), headers);
      expect(got.result).toEqual(sent.result);
    },
  );
});

describe('delivery', () => {
  it("passes on the message as it was sent, and not the caller's token", async () => {
    const message = messageOf('', {
      contextId: 'chosen by the caller',
      parts: [
        { text: 'Grüße 🌍\r\n', mediaType: 'text/markdown' },
        { data: { rate: 1.5, none: null, big: 1e19, __entity: {} } },
        { raw: 'AAEC', filename: 'a.bin', metadata: { page: 1 } },
        { url: 'https://files.example/b.pdf' },
      ],
      metadata: { trace: ['a'] },
    });
    const { result } = await rpc(pairing, 'SendMessage', { message, metadata: { hint: true } });

    expect(result.task.contextId).toBe(message.contextId);
    const request = agent.requests.findLast(({ body }) => body.params.message)!;
    expect(request.body.params).toMatchObject({ metadata: { hint: true } });
    expect(request.body.params.message).toEqual(message);
    expect(JSON.stringify(request)).not.toContain(pairing.bearer);
  });

  it('reaches a 0.3 runtime in its own dialect', async () => {
    const old = await startLegacySdkAgent();
    const task = await send(await gateway.pair(old.url), 'hello').finally(old.stop);
    expect(textOf(task)).toBe('echo: hello');
    expect(old.messages()).toMatchObject([{ kind: 'message', role: 'user' }]);
  });

  it("puts a task's artifacts in the status message too", async () => {
    const sending = send(pairing, 'hold for artifacts');
    await eventually(() => agent.isHolding('hold for artifacts')).toBe(true);
    agent.release('hold for artifacts');
    const task = await sending;
    expect(task.artifacts).toMatchObject([{ parts: [{ text: 'done: hold for artifacts' }] }]);
    expect(textOf(task)).toBe('done: hold for artifacts');
  });

  it('continues a task that asked a question, with a decision for each turn', async () => {
    const asked = await send(pairing, 'ask');
    expect([stateOf(asked), textOf(asked)]).toEqual(['INPUT_REQUIRED', 'Which one?']);
    await rpc(pairing, 'SendMessage', { message: messageOf('that', { taskId: asked.id }) });
    const done = await getTask(pairing, asked.id);
    expect([stateOf(done), textOf(done)]).toEqual(['COMPLETED', 'done: that']);
    expect(done.metadata.record_id).not.toBe(asked.metadata.record_id);
  });

  it.each(['', '/', '/rpc', '/.well-known/agent-card.json'])(
    'finds the runtime from its address with %j',
    async (path) => {
      expect(textOf(await send(await gateway.pair(agent.url + path), 'found'))).toBe('echo: found');
    },
  );
});

import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { vectorsDirectory, vectorsMissing } from '@handfast/testing/vectors';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { ROOT, run } from '../support/command.ts';
import { type SharedGateway, sharedGateway } from '../support/shared-gateway.ts';
import { messageOf, rpc, send, stateOf } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';

const EXAMPLES = `${ROOT}/examples/policies`;

let gateway: SharedGateway;
let agent: SdkAgent;

beforeAll(async () => {
  [gateway, agent] = await Promise.all([sharedGateway(), startSdkAgent()]);
});
afterAll(() => agent.stop());

const outcomeOf = (task) => task.metadata.reason ?? stateOf(task);
async function outcome(pairing, parts, claim?: object) {
  const metadata = claim && { 'https://arp.run/ext/arp/v1': claim };
  return outcomeOf(
    (await rpc(pairing, 'SendMessage', { message: messageOf('', { parts, metadata }) })).result
      .task,
  );
}

describe.concurrent('a guardrail', () => {
  const forbidding = (word) =>
    `forbid (principal, action, resource) when { context.call.text like "*${word}*" };`;

  it('forbids for one agent or all, by version, and is named by the explanation', async () => {
    const [guarded, other] = await Promise.all([gateway.pair(agent.url), gateway.pair(agent.url)]);
    const outcomes = (text) =>
      Promise.all([guarded, other].map(async (one) => outcomeOf(await send(one, text))));
    await gateway.api('/v1/guardrails/words', {
      source: forbidding('alpha'),
      agent: guarded.callee,
    });
    expect(await outcomes('alpha')).toEqual(['guardrail_denied', 'COMPLETED']);

    await gateway.api('/v1/guardrails/words', { source: forbidding('beta'), agent: null });
    expect(await outcomes('alpha')).toEqual(['COMPLETED', 'COMPLETED']);
    const { metadata } = await send(other, 'a beta call');
    const { stdout } = await gateway.run('audit', 'explain', metadata.record_id);
    expect(stdout).toMatch(/words@2\/policy0.*like "\*beta\*".*a beta call/s);

    await gateway.json('guardrail', 'remove', 'words');
    expect(await outcomes('beta')).toEqual(['COMPLETED', 'COMPLETED']);
  });

  it.each([
    ['permit (principal, action, resource);', /forbid/],
    ['forbid (principal,\n action resource);', /line 2/i],
  ])('is refused for %j', async (source, message) => {
    expect((await gateway.request('/v1/guardrails/bad', { source })).body.error.message).toMatch(
      message,
    );
  });
});

describe.concurrent('policy check', () => {
  it.each(['no-keys', 'refunds'])('passes the example %s with no gateway', async (name) => {
    expect(await run(['policy', 'check', `${EXAMPLES}/${name}.cedar`])).toMatchObject({
      status: 0,
    });
  });

  it('reads files as Windows saves them, and names a case that fails', async () => {
    const windows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    const file = join(gateway.data, 'saved');
    await writeFile(`${file}.cedar`, windows(await readFile(`${EXAMPLES}/no-keys.cedar`, 'utf8')));
    await writeFile(
      `${file}.tests.yaml`,
      windows('- name: wishful\n  text: hello\n  expect: Deny\n'),
    );
    expect(await run(['policy', 'check', `${file}.cedar`])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/wishful.*allow/s),
    });
  });
});

describe.concurrent('a scope', () => {
  it('holds a structured call to its bounds', async () => {
    const params = { fields: ['order', 'refund'], amount_field: 'refund', max_amount: 100 };
    const pairing = await gateway.pair(agent.url, { scopes: [{ id: 'a2a.structured', params }] });
    expect(await outcome(pairing, [{ data: { order: 'a', refund: 100 } }])).toBe('COMPLETED');
    for (const parts of [
      [{ data: { refund: 101 } }],
      [{ data: { refund: 1, note: 'x' } }],
      [{ data: { refund: 1 } }, { text: 'and refund all' }],
      [{ data: { refund: 60 } }, { data: { refund: 61 } }],
    ])
      expect(await outcome(pairing, parts)).toBe('policy_denied');
  });

  it('counts the metadata of a request towards its size', async () => {
    const pairing = await gateway.pair(agent.url, {
      scopes: [{ id: 'a2a.structured', params: { fields: ['a'] } }],
    });
    const message = messageOf('', { parts: [{ data: { a: 1 } }] });
    const beside = async (note) =>
      outcomeOf((await rpc(pairing, 'SendMessage', { message, metadata: { note } })).result.task);
    expect([await beside('short'), await beside('x'.repeat(5_000))]).toEqual([
      'COMPLETED',
      'policy_denied',
    ]);
  });

  it('for an action needs a runtime that enforces actions', async () => {
    const scopes = [{ id: 'a2a.invoke', params: { actions: ['refund'] } }];
    await expect(gateway.pair(agent.url, { scopes })).rejects.toThrow(/scope_invalid.*enforce/);
    await gateway.api('/v1/agents', { name: 'strict', upstream: agent.url, enforcesActions: true });
    const pairing = await gateway.connect('strict', { scopes });
    const claiming = (action) => outcome(pairing, [{ text: 'do it' }], action && { action });
    expect(await Promise.all(['refund', 'delete', undefined].map(claiming))).toEqual([
      'COMPLETED',
      'policy_denied',
      'policy_denied',
    ]);
  });

  it('takes no Cedar through a parameter', async () => {
    const fields = ['a"]) }; permit (principal, action, resource); //'];
    await expect(
      gateway.pair(agent.url, { scopes: [{ id: 'a2a.structured', params: { fields } }] }),
    ).rejects.toThrow(/quote/);
  });

  it.skipIf(vectorsMissing)("can come from ARP's own catalog, if it works", async () => {
    await gateway.json('scope', 'import', join(vectorsDirectory, 'arp/scope-catalog.json'));
    const granting = (id, params = {}) => gateway.pair(agent.url, { scopes: [{ id, params }] });
    expect(outcomeOf(await send(await granting('messaging.relay.to_principal'), 'hi'))).toBe(
      'COMPLETED',
    );
    await expect(granting('tools.invoke.read', { tool_allowlist: ['a'] })).rejects.toThrow(
      /scope_invalid.*`in`/,
    );
  });
});

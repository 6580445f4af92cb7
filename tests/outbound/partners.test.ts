import { join } from 'node:path';
import { createCaller, ExactNumber } from '@handfast/sdk';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startMirror } from '../a2a/mirror.ts';
import { startPartners } from '../support/partners.ts';
import { send } from '../support/rpc.ts';
import { startSdkAgent } from '../support/sdk-agent.ts';
import { until } from '../support/until.ts';

let partners, agent;

beforeAll(async () => {
  [partners, agent] = await Promise.all([startPartners(), startSdkAgent()]);
});
afterAll(() => Promise.all([partners.stop(), agent.stop()]));

async function pair(...obligations) {
  const { customer } = partners;
  const paired = await partners.pair(agent.url, { obligations });
  const { baseUrl } = await customer.api(`/v1/agents/${paired.caller}`);
  const { key } = await customer.api('/v1/api-keys', { role: 'agent', agent: paired.caller });
  const caller = createCaller({ baseUrl, key });
  return { ...paired, call: (...rest) => caller.send(paired.calleeDid, ...rest) };
}

/** The inputs of a connection's decisions on one gateway. */
async function inputsOn(gateway, connection) {
  const decisions = (await gateway.records({ connection })).filter(({ decision }) => decision);
  const explained = decisions.map(({ id }) => gateway.api(`/v1/audit/decisions/${id}`));
  return (await Promise.all(explained)).map(({ inputs }) => inputs);
}

describe.concurrent('between two gateways', () => {
  it('both record a call, which is proven by default while the bearer still works', async () => {
    const paired = await pair();
    expect((await paired.call('across')).response.text).toBe('echo: across');
    await send(paired, 'by a stock client');
    const [ours] = await inputsOn(partners.customer, paired.connectionId);
    expect(ours).toMatchObject({ outbound: true, proof: { method: 'agent_key' } });
    const theirs = await inputsOn(partners.provider, paired.connectionId);
    expect(theirs.map(({ proof }) => proof?.method)).toEqual(['dpop', undefined]);
  });

  it("the callee's gateway alone meets the obligations", async () => {
    const { call } = await pair(
      { type: 'rate_limit', params: { max: 1, window: 'day' } },
      { type: 'redact_regex', params: { pattern: 'x', replacement: 'xx' } },
    );
    expect((await call('x')).response.text).toBe('echo: xx');
    expect((await call('x')).denial).toMatchObject({
      state: 'TASK_STATE_REJECTED',
      code: 'rate_limited',
    });
  });

  it("a required proof survives the rotation of both agents' keys", async () => {
    const paired = await pair({ type: 'require_dpop', params: {} });
    expect((await paired.call('before')).response.text).toBe('echo: before');
    await partners.customer.api(`/v1/agents/${paired.caller}/keys/rotate`, {});
    await partners.provider.api(`/v1/agents/${paired.callee}/keys/rotate`, {});
    expect((await paired.call('after')).response.text).toBe('echo: after');
    expect((await send(paired, 'copied')).metadata.reason).toBe('proof_required');
  });

  it('private agents pair, call with a proof, and hear of a revocation', async () => {
    const { provider, customer } = partners;
    const obligations = [{ type: 'require_dpop', params: {} }];
    const { invitation, connectionId, callee, caller, calleeDid } = await partners.invite(
      agent.url,
      { obligations },
    );
    await provider.api(`/v1/agents/${callee}/refresh`, { disclosure: 'private' });
    const { baseUrl } = await customer.api(`/v1/agents/${caller}/refresh`, {
      disclosure: 'private',
    });
    const { delivery } = await customer.api('/v1/invitations/accept', { invitation });
    expect(delivery.delivered).toBe(true);

    const { key } = await customer.api('/v1/api-keys', { role: 'agent', agent: caller });
    const { response } = await createCaller({ baseUrl, key }).send(calleeDid, 'unlisted');
    expect(response.text).toBe('echo: unlisted');

    await provider.api(`/v1/connections/${connectionId}/revoke`, {});
    await until(
      'the customer has heard',
      async () => (await customer.api(`/v1/connections/${connectionId}`)).status === 'revoked',
    );
  });

  it('a conversation goes by DIDComm, but a file does not', async () => {
    const { call, connectionId } = await pair({ type: 'require_dpop', params: {} });
    const options = { transport: 'didcomm' };
    const { task } = await call('ask', options);
    expect(task.status.message.parts).toEqual([{ text: 'Which one?' }]);
    const { response } = await call({ parts: [{ text: 'this' }], taskId: task.id }, options);
    expect(response.text).toBe('done: this');
    const theirs = await inputsOn(partners.provider, connectionId);
    expect(theirs.map(({ proof }) => proof.method)).toEqual(['envelope', 'envelope']);
    expect((await call({ parts: [{ raw: 'AAAA' }] }, options)).denial.code).toBe(
      'transport_unavailable',
    );
  });

  it.for(['a2a', 'didcomm'])(
    'long numbers keep their digits over %s',
    async (transport, { onTestFinished }) => {
      const { provider, customer } = partners;
      const mirror = await startMirror();
      onTestFinished(mirror.stop);
      const paired = await partners.pair(mirror.url);
      const { baseUrl } = await customer.api(`/v1/agents/${paired.caller}`);
      const { key } = await customer.api('/v1/api-keys', { role: 'agent', agent: paired.caller });
      const data = { id: -(2n ** 64n) - 1n, rate: new ExactNumber('0.1234567890123456789') };
      const metadata = {
        'https://arp.run/ext/arp/v1': { action: 'relay_to_principal', resource: 'Principal:self' },
      };
      const { task } = await createCaller({ baseUrl, key, exactNumbers: true }).send(
        paired.calleeDid,
        { parts: [{ data }], metadata },
        { transport },
      );
      expect(task.status.message.parts.at(-1).data).toMatchObject(data);
      expect(await inputsOn(provider, paired.connectionId)).toHaveLength(1);
    },
  );
});

it('leaves decisions that both can reproduce offline', async () => {
  const replays = [partners.provider, partners.customer].map(async (gateway) => {
    const file = join(gateway.data, 'export.jsonl');
    const [{ key }] = await Promise.all([
      gateway.json('audit', 'key'),
      gateway.json('audit', 'export', '--out', file),
    ]);
    return gateway.json('audit', 'replay', file, '--key', key);
  });
  for (const { decisions, reproduced } of await Promise.all(replays)) {
    expect(decisions).toBeGreaterThan(6);
    expect(reproduced).toBe(decisions);
  }
});

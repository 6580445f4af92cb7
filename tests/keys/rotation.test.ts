import { writeFile } from 'node:fs/promises';
import { verifyRecord } from '@handfast/arpa';
import { verifyReceipt } from '@handfast/evidence';
import { createLocalJWKSet, jwtVerify } from 'jose';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { check, exportOf } from '../support/evidence.ts';
import { type Gateway, startGateway } from '../support/gateway.ts';
import { startLoad } from '../support/load.ts';
import { send, stateOf } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { sceneOn } from './scene.ts';

const env: Record<string, string> = {};
let gateway: Gateway;
let agent: SdkAgent;
let scene: Awaited<ReturnType<typeof sceneOn>>;

beforeAll(async () => {
  [gateway, agent] = await Promise.all([startGateway({ env }), startSdkAgent()]);
  scene = await sceneOn(gateway, agent);
});
afterAll(() => Promise.all([gateway?.stop(), agent?.stop()]));

const published = async (path: string): Promise<any> =>
  (await fetch(`${gateway.publicUrl}/${path}`)).json();
const kidsOf = async (purpose: string) =>
  (await published('jwks.json')).keys.flatMap(({ kid }) => (kid.startsWith(purpose) ? kid : []));

/** Makes a call, and verifies its statement as a runtime would that fetched the keys now. */
async function statementKid(target = scene) {
  await send(target, 'stated');
  const { headers } = agent.requests.findLast(({ body }) => body.params?.message)!;
  const keys = createLocalJWKSet(await published('jwks.json'));
  return (await jwtVerify(`${headers['handfast-statement'] as string}`, keys)).protectedHeader.kid;
}

describe("the ledger's key", () => {
  it('changes twice within one history, while calls go on', async () => {
    const old = await exportOf(gateway);
    const load = startLoad(scene, 1);
    const between = await gateway.api('/v1/audit/key/rotate', {});
    const { key, previous, index, declaration } = await gateway.json('audit', 'rotate-key');
    await load.stop();
    expect([load.failed, between.previous, previous]).toEqual([[], old.key, between.key]);
    expect(await published('ledger/key-changes')).toEqual({
      changes: [between.declaration, declaration],
    });

    const whole = await exportOf(gateway);
    const flags = ['--connection', scene.connectionId, '--since', old.file];
    const part = await exportOf(gateway, ...flags);
    expect(whole.key).toBe(key);
    expect(await whole.text()).toMatch(new RegExp(`"index":${index},.*LedgerKeyRotated`));
    expect(
      await Promise.all([
        old.verify(),
        check('replay', whole.file, key, '--since', old.file),
        part.verify('--since', old.file),
        check('verify', whole.file, old.key),
      ]),
    ).toMatchObject([
      { status: 0 },
      { status: 0 },
      { status: 0 },
      { status: 1, error: expect.stringContaining(`retired at record ${between.index}`) },
    ]);
    const [first] = await gateway.records();
    const receipt = await gateway.api(`/v1/audit/records/${first.id}/receipt`);
    expect([key, old.key].map((one) => verifyReceipt(receipt, one).valid)).toEqual([true, false]);

    const known = `${gateway.data}/known`;
    await writeFile(known, JSON.parse((await old.text()).split('\n')[0]).checkpoint);
    env.HANDFAST_KNOWN_CHECKPOINT = known;
    await gateway.restart();
    await scene.expectSecretsToOpen();
    expect(await gateway.api('/v1/audit/sealing')).toMatchObject({ refusal: null, halted: null });
  });
});

describe('the statement and registry keys', () => {
  const signedRecord = async () => {
    const { did } = await gateway.api(`/v1/agents/${scene.callee}`);
    const { records } = await gateway.api(`/v1/registry/agents/${encodeURIComponent(did)}`);
    return records[0];
  };

  it('are published before they sign, and end with their overlap', async () => {
    const record = await signedRecord();
    await gateway.json('key', 'rotate', '--gateway');
    expect(await kidsOf('statement')).toEqual(['statement-1', 'statement-2']);
    expect(await statementKid()).toBe('statement-1');
    expect(verifyRecord(record, await published('jwks.json'))).toBe(true);

    await gateway.api('/v1/keys/gateway/rotate', { overlapSeconds: 0 });
    await eventually(() => statementKid().catch(String)).toBe('statement-3');
    const keys = await published('jwks.json');
    expect([record, await signedRecord()].map((it) => verifyRecord(it, keys))).toEqual([
      false,
      true,
    ]);
  });
});

describe('a stolen master key and database', () => {
  const callbackKeys = async () => {
    const session = await gateway.session();
    const query = `select distinct substring(body from 'sealedCallbackKey":"[^"]+')
      from identity.contents where body like '%sealedCallbackKey%'`;
    return (await session.query(query).finally(() => session.end())).rows;
  };
  const redeem = (url: string) =>
    fetch(`${gateway.adminUrl}/auth/link`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', origin: gateway.adminUrl },
      body: JSON.stringify({ code: url.split('#code=')[1] }),
    });

  it('is answered by one command, which lists what it cannot replace', async () => {
    const { api } = gateway;
    const { did: held } = await gateway.json('key', 'create', '--out', `${gateway.data}/own.pem`);
    await api('/v1/agents', { name: 'hook', webhook: `${agent.url}/hook` });
    await api('/v1/agents', { name: 'own', ownerKey: held, agentKey: held });
    await api('/v1/peers', { agent: 'hook', url: agent.url, credential: 'for-the-peer' });
    const apiKey = await api('/v1/api-keys', { role: 'auditor' });
    const [used, unused] = [await api('/v1/sign-in-links', {}), await api('/v1/sign-in-links', {})];
    const cookie = (await redeem(used.url)).headers.getSetCookie()[0].split(';')[0];
    const publicKeys = async () => {
      const { keys, owner } = await api(`/v1/agents/${scene.callee}/keys`);
      const live = keys.filter(({ status }) => status !== 'retired');
      const { masterKey } = await api('/v1/keys/master');
      const own = (await published('jwks.json')).keys.map(({ x }) => x);
      return [masterKey, ...own, ...live.map(({ did }) => did), owner.did];
    };
    const stolen = await publicKeys();
    const source = `forbid (principal, action, resource) when { context.call has text && context.call.text == "${stolen.at(-1)}" };`;
    await api('/v1/guardrails/by-did', { source });

    const report = await gateway.json('key', 'rotate', '--all', '--compromised');
    expect(report.failed).toEqual([]);
    expect(stateOf(await send(scene, 'with the stolen bearer'))).toBe('AUTH_REQUIRED');
    const fresh = await publicKeys();
    expect([fresh.length, fresh.filter((key) => stolen.includes(key))]).toEqual([7, []]);
    expect(report.held).toEqual([
      { kind: 'agent', name: 'own' },
      { kind: 'owner', name: 'own' },
    ]);
    expect(await callbackKeys()).toHaveLength(2);
    expect((await redeem(unused.url)).status).toBe(401);
    expect((await fetch(`${gateway.adminUrl}/v1/session`, { headers: { cookie } })).status).toBe(
      401,
    );

    const { items: live } = await api('/v1/connections?status=active');
    const { connectionId } = live.find(({ subject }) => subject.endsWith(scene.callee));
    expect(new Set(report.replace.map(({ kind, name }) => `${kind} ${name}`))).toEqual(
      new Set([
        `api-key ${apiKey.id}`,
        `bearer ${connectionId}`,
        'guardrail by-did',
        `peer ${agent.url}/ for hook`,
        `push ${scene.connectionId}`,
        `runtime ${scene.callee}`,
      ]),
    );
    const { bearer } = await api(`/v1/connections/${connectionId}/rotation`, {});
    expect(await statementKid({ ...scene, bearer })).toBe('statement-4');
    const exported = await exportOf(gateway);
    expect([exported.key, await exported.replay()]).toMatchObject([report.key, { status: 0 }]);
  });
});

import { randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { toMultibase } from '@handfast/arp';
import { verifyRecord } from '@handfast/arpa';
import {
  openCheckpoint,
  parseKey,
  readCheckpoint,
  verifyReceipt,
  withHistory,
} from '@handfast/evidence';
import { createLocalJWKSet, jwtVerify } from 'jose';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { adminOf } from '../support/admin.ts';
import { keyOf } from '../support/arp-host.ts';
import { run } from '../support/command.ts';
import { type Deployment, startDeployment } from '../support/deployment.ts';
import { eventually } from '../support/eventually.ts';
import { check } from '../support/evidence.ts';
import { startLoad } from '../support/load.ts';
import { send, stateOf } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { dataKeysIn, quickExport, sceneOn, storeOutboundSecrets } from './scene.ts';

let site: Deployment;
let firstIdentity: Awaited<ReturnType<Deployment['serve']>>;
let agent: SdkAgent;
let scene: Awaited<ReturnType<typeof sceneOn>>;
let outbound: Awaited<ReturnType<typeof storeOutboundSecrets>>;
let apiKey: { id: string; key: string };

beforeAll(async () => {
  [site, agent] = await Promise.all([startDeployment(), startSdkAgent()]);
  [firstIdentity] = await Promise.all([
    site.serve(['identity']),
    site.serve(['registry', 'policy', 'tasks', 'ledger', 'ingress']),
  ]);
  await site.ready();
  scene = await sceneOn(site, agent);
  outbound = await storeOutboundSecrets(site);
  apiKey = await site.api('/v1/api-keys', { role: 'auditor' });
});
afterAll(() => Promise.all([site?.stop(), agent?.stop(), outbound?.stop()]));

/** It is cut off as it waits for a row of the last log. */
async function cutOffRewrap() {
  const holder = await site.session();
  await holder.query(`begin; select from tasks.contents where body like '%"sealed"%' for update`);
  const cutOff = site.request('/v1/keys/rewrap', {});
  const cancel = `select pg_cancel_backend(pid) from pg_stat_activity
    where wait_event_type = 'Lock' and query like '%update contents set body%'`;
  await expect.poll(() => site.sql(cancel), { timeout: 30_000, interval: 200 }).toHaveLength(1);
  expect((await cutOff).status).toBeGreaterThanOrEqual(500);
  await holder.end();
}

const published = async (path: string): Promise<any> =>
  (await fetch(`${site.publicUrl}/${path}`)).json();
const kidsOf = async (purpose: string) =>
  (await published('jwks.json')).keys.flatMap(({ kid }) => (kid.startsWith(purpose) ? kid : []));

/** Makes a call, and verifies its statement as a runtime would that fetched the keys now. */
async function statementKid(target = scene) {
  await send(target, 'stated');
  const { headers } = agent.requests.findLast(({ body }) => body.params?.message)!;
  const keys = createLocalJWKSet(await published('jwks.json'));
  return (await jwtVerify(`${headers['handfast-statement'] as string}`, keys)).protectedHeader.kid;
}

describe('the master key', () => {
  it('moves by a rolling restart and a rewrap, and fails no call', async () => {
    const [first] = await dataKeysIn(site.sql);
    const auditorKey = apiKey.key;
    const auditor = adminOf(site.adminUrl, auditorKey);
    const next = { HANDFAST_MASTER_KEY: randomBytes(32).toString('hex') };
    const both = { ...next, HANDFAST_PREVIOUS_MASTER_KEY: site.env.HANDFAST_MASTER_KEY };
    const refusalOf = async (body = {}) =>
      (await site.request('/v1/keys/rewrap', body)).body.error.message;

    const moving = await site.serve(['identity'], both);
    const load = startLoad(scene, 1, { restMs: 100 });
    expect(await refusalOf()).toMatch(/different master keys/);
    await firstIdentity.end('SIGTERM');
    expect(await auditor.api('/v1/keys/master')).toMatchObject({ rewrap: 'needed' });
    expect((await auditor.request('/v1/keys/rewrap', {})).status).toBe(403);
    expect(await refusalOf({ newKey: true })).toMatch(/^Only `handfast up` can/);

    await cutOffRewrap();
    expect(await dataKeysIn(site.sql)).toHaveLength(2);
    expect(await site.api('/v1/keys/master')).toMatchObject({ rewrap: 'unfinished' });
    await scene.expectSecretsToOpen();

    const resumed = JSON.parse((await site.run('key', 'rewrap', '--json')).stdout);
    expect(resumed).toMatchObject({ rewrap: 'done', resumed: true, secrets: 1 });
    await load.stop();
    expect([load.failed, load.answered.length > 0]).toEqual([[], true]);
    const left = await dataKeysIn(site.sql);
    expect([left.length, left.includes(first)]).toEqual([1, false]);
    const wraps = await site.sql(
      `select body from identity.contents where body like '%"wrapped"%'`,
    );
    expect(wraps.map(({ body }) => JSON.parse(body).masterKey)).toEqual([resumed.masterKey]);

    const env = { HANDFAST_URL: site.adminUrl, HANDFAST_TOKEN: auditorKey };
    expect((await run(['doctor'], { env })).stdout).toMatch(
      /pass +keys +The old master key can go/,
    );
    await site.serve(['identity'], next);
    await moving.end('SIGTERM');
    await scene.expectSecretsToOpen();
    await outbound.expectToBeSent();
    const types = (await site.records({ kind: 'admin' })).map(({ type }) => type);
    expect(types.filter((type) => type.startsWith('Rewrap'))).toEqual([
      'RewrapStarted',
      'RewrapFinished',
    ]);
  });
});

describe("the ledger's key", () => {
  it('changes twice within one history, while calls go on', async () => {
    const old = await quickExport(site);
    const load = startLoad(scene, 1);
    const between = await site.api('/v1/audit/key/rotate', {});
    const { key, previous, index, declaration } = await site.api('/v1/audit/key/rotate', {});
    await load.stop();
    expect([load.failed, between.previous, previous]).toEqual([[], old.key, between.key]);
    expect(await published('ledger/key-changes')).toEqual({
      changes: [between.declaration, declaration],
    });

    const { checkpoint } = old.header;
    const whole = await quickExport(site);
    const { size } = readCheckpoint(checkpoint);
    const part = await quickExport(site, { connection: scene.connectionId }, size);
    const since = openCheckpoint(checkpoint, withHistory(parseKey(key), part.header.keyChanges));
    expect(whole.key).toBe(key);
    expect(whole.body).toMatch(new RegExp(`"index":${index},.*LedgerKeyRotated`));
    expect([
      await old.verify(),
      await whole.verify({ since }),
      await part.verify({ since }),
      await whole.verify({ key: parseKey(old.key) }),
      await whole.verify({}, whole.body.replace(/,"keyChanges":\[.*?\]/, '')),
    ]).toMatchObject([
      { valid: true },
      { valid: true },
      { valid: true },
      { valid: false, error: expect.stringContaining(`retired at record ${between.index}`) },
      { valid: false, index: between.index },
    ]);
    const [first] = await site.records();
    const receipt = await site.api(`/v1/audit/records/${first.id}/receipt`);
    expect([key, old.key].map((one) => verifyReceipt(receipt, one).valid)).toEqual([true, false]);
  });
});

describe('the statement and registry keys', () => {
  const signedRecord = async () => {
    const { did } = await site.api(`/v1/agents/${scene.callee}`);
    const { records } = await site.api(`/v1/registry/agents/${encodeURIComponent(did)}`);
    return records[0];
  };

  it('are published before they sign, and end with their overlap', async () => {
    const record = await signedRecord();
    await site.api('/v1/keys/gateway/rotate', {});
    expect(await kidsOf('statement')).toEqual(['statement-1', 'statement-2']);
    expect(await statementKid()).toBe('statement-1');
    expect(verifyRecord(record, await published('jwks.json'))).toBe(true);

    await site.api('/v1/keys/gateway/rotate', { overlapSeconds: 0 });
    await eventually(() => statementKid().catch(String)).toBe('statement-3');
    const keys = await published('jwks.json');
    expect([record, await signedRecord()].map((it) => verifyRecord(it, keys))).toEqual([
      false,
      true,
    ]);
  });
});

describe('a stolen master key and database', () => {
  const callbackKeys = () =>
    site.sql(`select distinct substring(body from 'sealedCallbackKey":"[^"]+')
      from identity.contents where body like '%sealedCallbackKey%'`);
  const redeem = (url: string) =>
    fetch(`${site.adminUrl}/auth/link`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', origin: site.adminUrl },
      body: JSON.stringify({ code: url.split('#code=')[1] }),
    });

  it('is answered by one command, which lists what it cannot replace', async () => {
    const { api } = site;
    const held = `did:key:${toMultibase(keyOf('').publicKey)}`;
    const [kept, after] = [`${site.folder}/kept.checkpoint`, `${site.folder}/after.jsonl`];
    await writeFile(kept, (await api('/v1/audit/sealing')).checkpoint);
    await api('/v1/agents', { name: 'hook', webhook: `${agent.url}/hook` });
    await api('/v1/agents', { name: 'own', ownerKey: held, agentKey: held });
    await api('/v1/peers', { agent: 'hook', url: agent.url, credential: 'for-the-peer' });
    // That it finishes this must not pass for a change of the master key.
    await cutOffRewrap();
    const [used, unused] = [await api('/v1/sign-in-links', {}), await api('/v1/sign-in-links', {})];
    const cookie = (await redeem(used.url)).headers.getSetCookie()[0].split(';')[0];
    const publicKeys = async () => {
      const { keys, owner } = await api(`/v1/agents/${scene.callee}/keys`);
      const live = keys.filter(({ status }) => status !== 'retired');
      const own = (await published('jwks.json')).keys.map(({ x }) => x);
      return [...own, ...live.map(({ did }) => did), owner.did];
    };
    const stolen = await publicKeys();
    const source = `forbid (principal, action, resource) when { context.call has text && context.call.text == "${stolen.at(-1)}" };`;
    await api('/v1/guardrails/by-did', { source });

    const report = await api('/v1/keys/rotate', { compromised: true });
    expect(report.failed).toEqual([]);
    expect(stateOf(await send(scene, 'with the stolen bearer'))).toBe('AUTH_REQUIRED');
    const fresh = await publicKeys();
    expect([fresh.length, fresh.filter((key) => stolen.includes(key))]).toEqual([6, []]);
    expect(report.held).toEqual([
      { kind: 'agent', name: 'own' },
      { kind: 'owner', name: 'own' },
    ]);
    expect(await callbackKeys()).toHaveLength(2);
    expect((await redeem(unused.url)).status).toBe(401);
    expect((await fetch(`${site.adminUrl}/v1/session`, { headers: { cookie } })).status).toBe(401);

    const { items: live } = await api('/v1/connections?status=active');
    const { connectionId } = live.find(({ subject }) => subject.endsWith(scene.callee));
    expect(new Set(report.replace.map(({ kind, name }) => `${kind} ${name}`))).toEqual(
      new Set([
        `api-key ${apiKey.id}`,
        `bearer ${connectionId}`,
        'channel pager',
        'guardrail by-did',
        'issuer corp',
        `master ${(await api('/v1/keys/master')).masterKey}`,
        `peer ${agent.url}/ for hook`,
        `push ${scene.connectionId}`,
        `runtime ${scene.callee}`,
      ]),
    );
    expect(report.replace.find(({ kind }) => kind === 'bearer').remedy).toMatch('connection token');
    await outbound.expectToBeSent();
    const { bearer } = await api(`/v1/connections/${connectionId}/token`, {});
    expect(await statementKid({ ...scene, bearer })).toBe('statement-4');
    await writeFile(after, (await quickExport(site)).body);
    expect(await check('replay', after, report.key, '--since', kept)).toMatchObject({ status: 0 });
  });
});

import { createReadStream } from 'node:fs';
import { cp, rename, rm, writeFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { parseKey, parseWitnessKey, verifyExport, verifyReceipt } from '@handfast/evidence';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { adminOf } from '../support/admin.ts';
import { run } from '../support/command.ts';
import { eventually } from '../support/eventually.ts';
import { check } from '../support/evidence.ts';
import type { Gateway } from '../support/gateway.ts';
import { listen } from '../support/listener.ts';
import { type Partners, startPartners } from '../support/partners.ts';
import { messageOf, rpc, send } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { ERASED, KEPT, LOSSES, SECRET } from './losses.ts';
import { startTiledLog } from './tiled-log.ts';

let partners: Partners;
let provider: Gateway;
let customer: Gateway;
let agent: SdkAgent;
let pairing: Awaited<ReturnType<Partners['pair']>>;
let receiver: Awaited<ReturnType<typeof listen>>;
const notices: any[] = [];

beforeAll(async () => {
  [partners, agent] = await Promise.all([
    startPartners({ HANDFAST_WITNESS_INTERVAL: '1s' }),
    startSdkAgent(),
  ]);
  ({ provider, customer } = partners);
  pairing = await partners.pair(agent.url);
  receiver = await listen(async (request, response) => {
    notices.push(await json(request));
    response.end();
  });
});
afterAll(() => Promise.all([partners.stop(), agent.stop(), receiver.stop()]));

const hostOf = (gateway: Gateway) => new URL(gateway.publicUrl).host;
const watched = async (origin: string, by = customer) =>
  (await by.api('/v1/witness/logs')).items.find((log) => log.origin === origin);
const witnessOf = async (gateway: Gateway, name: string) =>
  (await gateway.api('/v1/witnesses')).items.find((witness) => witness.name === name);

/** Reading the ledger costs more than reading the list, so it waits on the list first. */
async function expectAlarms(origin: string, ...statuses: string[]) {
  await eventually(() => watched(origin)).toMatchObject({ status: statuses.at(-1) });
  await eventually(() => alarmsOf(origin)).toEqual(statuses);
}

const alarmsOf = async (origin: string) =>
  (await customer.records({ kind: 'admin' }))
    .filter(({ type, data }) => type === 'LedgerAlarmRaised' && data.origin === origin)
    .map(({ data }) => data.status);

async function submit(body: string) {
  const response = await fetch(`${customer.publicUrl}/witness/add-checkpoint`, {
    method: 'POST',
    // As Go's `http.Post` sends it, when given no type.
    headers: { 'content-type': '' },
    body,
  });
  return [response.status, response.headers.get('content-type'), await response.text()];
}

async function cosignedAll(log = provider, witness = customer) {
  await log.records({ kind: 'erasure' });
  const { size, unsealed } = await log.api('/v1/audit/sealing');
  await eventually(
    async () => (await witnessOf(log, `${hostOf(witness)}/witness`))?.size,
  ).toBeGreaterThanOrEqual(size + unsealed);
}

/** An export, without the cost of a command. */
async function download({ api, adminUrl, token, data }: Gateway, scope = {}) {
  const [{ id }, { key }] = await Promise.all([
    api('/v1/audit/exports', scope),
    api('/v1/audit/key'),
  ]);
  const headers = { authorization: `Bearer ${token}` };
  const text = await (await fetch(`${adminUrl}/v1/audit/exports/${id}`, { headers })).text();
  const file = `${data}/${id}.jsonl`;
  await writeFile(file, text);
  return { file, key, text };
}

describe.concurrent('two gateways that have paired', () => {
  it('cosign each other, with no step by either operator', async () => {
    for (const [log, witness] of [
      [provider, customer],
      [customer, provider],
    ]) {
      await eventually(() => watched(`${hostOf(log)}/ledger`, witness)).toMatchObject({
        status: 'consistent',
        source: 'partner',
      });
      await eventually(
        async () => (await witnessOf(log, `${hostOf(witness)}/witness`))?.size,
      ).toBeGreaterThan(0);
    }
    const [{ key }, list, latest] = await Promise.all([
      customer.json('witness', 'key'),
      provider.run('witness', 'list'),
      provider.run('audit', 'checkpoint', '--witnessed'),
    ]);
    expect(await (await fetch(`${customer.publicUrl}/witness/key`)).text()).toBe(`${key}\n`);
    expect(list.stdout).toContain(key);
    expect(latest.stdout).toContain(`\n— ${hostOf(customer)}/witness `);
  });

  it('put cosignatures in exports and receipts, and name a partner to no other caller', async () => {
    const local = await provider.connect(pairing.callee);
    const calls = [await send(pairing, 'hello'), await send(local, 'hello')];
    await cosignedAll();
    const [theirs, ours] = await Promise.all(
      [customer, provider].map(async ({ api }) => (await api('/v1/witness/key')).key),
    );

    const exported = await download(provider, { connection: pairing.connectionId });
    const { witnessed, checkpoint } = await check(
      'verify',
      exported.file,
      exported.key,
      '--witness',
      theirs,
    );
    expect(witnessed).toMatchObject([{ key: theirs, newer: expect.any(Number) }]);
    expect(witnessed[0].size + witnessed[0].newer).toBe(Number(checkpoint.split('\n')[1]));
    const both = {
      key: parseKey(exported.key),
      witnesses: [theirs, ours].map((key) => parseWitnessKey(key)),
    };
    expect(await verifyExport(createReadStream(exported.file), both)).toMatchObject({
      valid: false,
      error: expect.stringContaining('no cosignature'),
    });

    const receipts = await Promise.all(
      [pairing, local].map(async ({ baseUrl, bearer }, at) => {
        const headers = { authorization: `Bearer ${bearer}` };
        return (
          await fetch(`${baseUrl}receipts/${calls[at].metadata.record_id}`, { headers })
        ).json();
      }),
    );
    expect(
      receipts.map(
        (receipt) => verifyReceipt(receipt, exported.key, { witnesses: [theirs] }).valid,
      ),
    ).toEqual([true, false]);
    const { id } = await provider.api('/v1/audit/exports', { connection: local.connectionId });
    const { record } = await provider.api(`/v1/audit/records/${id}/receipt`);
    expect(JSON.stringify([receipts[1], record])).not.toContain(hostOf(customer));
  });

  it('let an auditor read, and not change', async () => {
    const { key } = await provider.api('/v1/api-keys', { role: 'auditor' });
    const { request } = adminOf(provider.adminUrl, key);
    expect((await request('/v1/witness/logs')).status).toBe(200);
    expect((await request('/v1/witnesses/remove', { witness: customer.publicUrl })).status).toBe(
      403,
    );
  });

  it('go on beside a witness that hangs, or that lies', async () => {
    let answer: ((response: ServerResponse) => unknown) | undefined;
    const { checkpoint } = await provider.api('/v1/audit/sealing');
    const hanging: ServerResponse[] = [];
    const hostile = await listen(({ method }, response) => {
      if (method === 'GET') response.end(checkpoint.replace(/\n\d+\n/, '\n999999\n'));
      else if (answer) answer(response);
      else hanging.push(response);
    });
    const key =
      'staging.witness.transparency.goog/ring-any-bells+2e1a8dc9+BG5JTpLc3FJtwzgh1Uv+Qelz9qeOH2bfWjS1s0s+y4rL';
    const { name } = await provider.json(
      'witness',
      'add',
      `${hostile.url}/add-checkpoint`,
      '--key',
      key,
    );
    await send(pairing, 'hello');
    await cosignedAll();

    answer = (response) => response.end('— hostile AAAAAAAA\n');
    hanging.forEach(answer);
    await eventually(() => witnessOf(provider, name)).toMatchObject({
      size: 0,
      problem: expect.stringContaining('no cosignature'),
    });
    answer = (response) => response.writeHead(409).end('999999\n');
    await eventually(async () => (await witnessOf(provider, name)).problem).toMatch(
      /does not extend/,
    );
    expect(await provider.api('/v1/audit/sealing')).toMatchObject({ halted: null });

    await provider.json('witness', 'remove', hostile.url);
    expect(await witnessOf(provider, name)).toBeUndefined();
    await hostile.stop();
  });
});

describe.concurrent('a log that is no Handfast', () => {
  const TEXT = 'text/plain; charset=utf-8';
  const entries = 'abcdefgh'.split('');

  it('is answered as C2SP says, and is reported when cut short and when rewritten', async () => {
    const log = await startTiledLog(entries.slice(0, 4));
    const note = log.noteOf(log.entries);
    const other = await startTiledLog(['x']);
    await other.stop();
    expect((await submit(`old 0\n\n${note}`))[0]).toBe(404);
    expect(
      (await customer.request('/v1/witness/logs', { url: log.url, key: other.key })).status,
    ).toBe(422);
    await customer.json('witness', 'watch', log.url, '--key', log.key);
    await eventually(() => watched(log.origin)).toMatchObject({ size: 4, status: 'consistent' });

    expect(await submit(`old 0\n\n${note}`)).toEqual([409, 'text/x.tlog.size', '4\n']);
    expect(await submit(`old 4\n\n${note}`)).toEqual([
      200,
      TEXT,
      expect.stringMatching(/^— \S+\/witness \S{104}\n$/),
    ]);
    const refused = [
      `old 5\n\n${note}`,
      'nonsense',
      `old 4\n\n${note.replace('an extension', 'another')}`,
      `old 4\n\n${log.noteOf(entries)}`,
      `old 0\n\n${log.noteOf(['a'])}`,
      'x'.repeat(200_000),
    ];
    const answers = await Promise.all(refused.map(submit));
    expect(answers.map(([status]) => status)).toEqual([400, 400, 403, 422, 409, 413]);

    log.entries = entries.slice(0, 6);
    await eventually(() => watched(log.origin)).toMatchObject({
      size: 6,
      status: 'silent',
      evidence: null,
    });
    expect((await submit(`old 6\n\n${log.noteOf(log.entries)}`))[0]).toBe(200);
    expect(await watched(log.origin)).toMatchObject({ status: 'consistent' });

    log.entries = entries.slice(0, 3);
    await eventually(() => watched(log.origin)).toMatchObject({ size: 6, status: 'behind' });
    log.entries = entries.with(1, 'rewritten');
    await expectAlarms(log.origin, 'behind', 'forked');
    expect(await watched(log.origin)).toMatchObject({ size: 6, status: 'forked' });

    await customer.json('witness', 'unwatch', log.origin);
    expect((await submit(`old 0\n\n${note}`))[0]).toBe(404);
    await log.stop();
  });

  it('cannot have two branches cosigned at once, and is silent once its host is gone', async () => {
    const log = await startTiledLog(entries);
    await log.stop();
    await customer.api('/v1/witness/logs', { url: log.url, key: log.key });
    const branches = entries.map((first) => submit(`old 0\n\n${log.noteOf([first])}`));
    const statuses = (await Promise.all(branches)).map(([status]) => status);
    expect(statuses.filter((status) => status === 200)).toHaveLength(1);
    await expectAlarms(log.origin, 'forked');

    const quiet = await startTiledLog(entries);
    await customer.api('/v1/witness/logs', { url: quiet.url, key: quiet.key });
    await eventually(() => watched(quiet.origin)).toMatchObject({ status: 'consistent' });
    await quiet.stop();
    await eventually(() => watched(quiet.origin)).toMatchObject({ status: 'silent', size: 8 });
  });
});

it('follows the replacement of every key, as a log and as a witness, with no alarm', async () => {
  const before = (await customer.api('/v1/witness/key')).key;
  const { key, failed } = await customer.api('/v1/keys/rotate', { compromised: true });
  const origin = `${hostOf(customer)}/ledger`;
  const after = (await customer.api('/v1/witness/key')).key;
  expect([failed, after === before]).toEqual([[], false]);
  await eventually(() => witnessOf(provider, `${hostOf(customer)}/witness`)).toMatchObject({
    key: after,
    problem: null,
  });
  await cosignedAll(customer, provider);
  expect(await watched(origin, provider)).toMatchObject({ key, evidence: null });

  const witnesses = [parseWitnessKey((await provider.api('/v1/witness/key')).key)];
  const { file } = await download(customer);
  expect(
    await verifyExport(createReadStream(file), { key: parseKey(key), witnesses }),
  ).toMatchObject({
    valid: true,
    witnessed: [{ name: `${hostOf(provider)}/witness` }],
  });
});

describe('a gateway that is restored from a backup', () => {
  let checks: (() => Promise<void>)[];
  let later: Awaited<ReturnType<typeof download>>;
  const reapply = () => provider.json('audit', 'reapply', later.file, '--key', later.key);

  async function whileStopped(copy: () => Promise<void>) {
    await provider.process.end('SIGTERM');
    await copy();
    await provider.restart();
  }

  beforeAll(async () => {
    const stage = { partners, callee: pairing.callee, upstream: agent.url, hook: receiver.url };
    const losses = await Promise.all(LOSSES.map((setUp) => setUp(stage)));
    checks = losses.map(({ check }) => check);
    const [database, backup] = [`${provider.data}/postgres`, `${provider.data}/backup`];
    await whileStopped(() => cp(database, backup, { recursive: true }));

    await Promise.all(losses.map(({ narrow }) => narrow()));
    await provider.api('/v1/audit/key/rotate', {});
    [later] = await Promise.all([download(provider), cosignedAll()]);
    await eventually(() => watched(`${hostOf(provider)}/ledger`)).toMatchObject({
      key: later.key,
      status: 'consistent',
    });
    await whileStopped(() =>
      rm(database, { recursive: true }).then(() => rename(backup, database)),
    );
  }, 120_000);

  it('finds out from its witness, under a key that it has lost, and is reported as behind', async () => {
    await eventually(async () => (await provider.api('/v1/audit/sealing')).halted).toMatch(
      /once signed for/,
    );
    expect((await rpc(pairing, 'SendMessage', { message: messageOf('hello') })).status).toBe(503);
    expect(
      (await fetch(`${provider.publicUrl}/witness/add-checkpoint`, { method: 'POST' })).status,
    ).toBe(503);
    await expectAlarms(`${hostOf(provider)}/ledger`, 'behind');
  });

  it("repeats nothing from an altered export, or from another gateway's", async () => {
    const altered = `${later.file}.altered`;
    await writeFile(altered, later.text.replace('ApiKeyRevoked', 'ApiKeyCreated'));
    const foreign = await download(customer);
    const refusals = await Promise.all([
      provider.run('audit', 'reapply', altered, '--key', later.key),
      provider.run('audit', 'reapply', foreign.file, '--key', foreign.key),
    ]);
    expect(refusals).toMatchObject([
      { status: 1, stderr: expect.stringContaining('nothing was changed') },
      { status: 1, stderr: expect.stringContaining('another gateway') },
    ]);
  });

  it('repeats what a later export shows was stopped or erased, once, and lists the rest', async () => {
    const typesIn = (items: { type: string }[]) => items.map(({ type }) => type).sort();
    const report = await reapply();
    expect([report.failed, typesIn(report.needless), typesIn(report.notRepeated)]).toEqual([
      [],
      ['ConnectionRevoked', 'SessionEnded'],
      ['BearerRetired', 'ChannelSet', 'ConnectionRevoked', 'ConnectionRevoked', 'LedgerKeyRotated'],
    ]);
    const recorded = (await provider.records({ kind: 'admin' })).length;
    expect((await reapply()).failed).toEqual([]);
    const again = (await provider.records({ kind: 'admin' })).slice(recorded);
    expect(again.filter(({ actor }) => actor === 'admin')).toEqual([]);

    await provider.api('/v1/audit/origins', {});
    await Promise.all(checks.map((check) => check()));
    const { text } = await download(provider);
    expect([ERASED, KEPT].map((words) => text.includes(words))).toEqual([false, true]);
  });

  it('is cosigned under its new origin only once the witness accepts that', async () => {
    const { origin, key } = await provider.api('/v1/audit/key');
    const old = `${hostOf(provider)}/ledger`;
    await eventually(() => watched(old)).toMatchObject({ status: 'behind', newOrigin: origin });
    expect([await watched(origin), (await provider.request('/v1/audit/witnessed')).status]).toEqual(
      [undefined, 404],
    );
    await customer.api('/v1/witness/logs', { url: provider.publicUrl, key });
    await eventually(async () => (await provider.request('/v1/audit/witnessed')).body.origin).toBe(
      origin,
    );
    expect([await watched(old), await alarmsOf(old)]).toEqual([undefined, ['behind']]);
  });
});

it('reports an operator who rewrites a record and signs again, with evidence that stands alone', async () => {
  const { origin, key } = await provider.api('/v1/audit/key');
  const channel = { url: receiver.url, secret: SECRET, events: ['ledger.alarm'] };
  await Promise.all([customer.api('/v1/channels/alarms', channel), cosignedAll()]);
  const [{ index }] = await provider.records({ decision: 'allow' });
  const operator = await provider.session();
  await operator.query(`
    set session_replication_role = replica;
    set search_path = ledger;
    update records set bytes = replace(bytes, '"allow"', '"deny"') where index = ${index};
    update tiles set hashes = overlay(hashes
      placing (select sha256('\\x00' || convert_to(bytes, 'utf8')) from records where index = ${index})
      from ${index * 32 + 1});
    update sealing set checkpoint = null, size = 0`);
  await operator.end();

  await expectAlarms(origin, 'forked');
  await eventually(() => notices).toMatchObject([
    { type: 'ledger.alarm', data: { origin, status: 'forked' } },
  ]);
  const [logs, doctor, evidence] = await Promise.all([
    customer.run('witness', 'logs'),
    customer.run('doctor'),
    customer.run('witness', 'evidence', origin),
  ]);
  expect(logs.stdout).toMatch(new RegExp(`${origin} +\\d+ +forked`));
  expect(doctor.stdout).toMatch(new RegExp(`warn +witnesses +The log ${origin} is forked`));
  const file = `${customer.data}/evidence.json`;
  await writeFile(file, evidence.stdout);
  expect(await run(['witness', 'verify', file, '--key', key])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('two different histories'),
  });
  expect(await alarmsOf(origin)).toEqual(['forked']);
  // The witness refuses its next checkpoint, which has the gateway ask what it holds.
  await eventually(async () => (await provider.api('/v1/audit/sealing')).halted).toMatch(
    /once signed for/,
  );
});

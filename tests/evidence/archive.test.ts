import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, stat, writeFile } from 'node:fs/promises';
import { connectionOptions } from '@handfast/bus';
import { BUS_SERVICES, tapStreamOf } from '@handfast/contracts';
import {
  parseHeader,
  parseKey,
  toBase64,
  verifyHistory,
  verifyPart,
  verifyReceipt,
} from '@handfast/evidence';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { message, startRoughAgent, task } from '../runtimes/rough-agent.ts';
import { adminOf, type Pairing } from '../support/admin.ts';
import { type Deployment, startDeployment } from '../support/deployment.ts';
import { eventually } from '../support/eventually.ts';
import { type Gateway, startGateway } from '../support/gateway.ts';
import { listen } from '../support/listener.ts';
import { getTask, messageOf, rpc, send, stateOf } from '../support/rpc.ts';
import { verifyAgain, verifyHistoryAgain } from './second-verifier.ts';

const SETTINGS = { HANDFAST_WITNESS_INTERVAL: '1s', HANDFAST_REMOTE_ALLOW_LIST: 'loopback' };

let site: Deployment;
let witness: Gateway;
let server, agent, receiver, plain, idle, limited, trusted, held, supervised;
let old, open, pushed, repeated, hold, early: string, staleTap: string, key: string;
const tasks: Record<string, any> = {};
const sentTwice = messageOf('once');

const path = (name: string) => `${site.folder}/${name}.jsonl`;
const now = () => new Date().toISOString();
const count = async (from: string) => (await site.sql(`select from ${from}`)).length;
const decisionOf = ({ metadata }: any): string => metadata.record_id;
const close = (more = {}) => site.api('/v1/audit/archives', { before: now(), ...more });
const commit = ({ id, ...file }: any) => site.request(`/v1/audit/archives/${id}/commit`, file);
const archive = (name: string, ...flags: string[]) =>
  site.run('audit', 'archive', '--before', '0s', '--out', path(name), ...flags);
async function json(...words: string[]) {
  const { stdout, stderr } = await site.run(...words, '--json');
  return stdout ? JSON.parse(stdout) : stderr;
}

async function download(id: string, name: string) {
  const headers = { authorization: `Bearer ${site.token}` };
  const text = await (await fetch(`${site.adminUrl}/v1/audit/exports/${id}`, { headers })).text();
  await writeFile(path(name), text);
  return text;
}

/** A run as far as a whole file, and what it would commit. */
async function written(name: string, more = {}) {
  const { id } = (await close(more)).export;
  const text = await download(id, name);
  const { handover } = await verifyPart([Buffer.from(text)], { key: parseKey(key) });
  const sha256 = createHash('sha256').update(text).digest('hex');
  return { id, file: `${name}.jsonl`, sha256, root: toBase64(handover!.root) };
}

async function together(names: string[], change = (text: string) => text) {
  const files = names.map(async (name) => {
    const text = change(await readFile(path(name), 'utf8'));
    const header = parseHeader(Buffer.from(text.split('\n', 1)[0]));
    return { name, header, chunks: () => [Buffer.from(text)] };
  });
  return verifyHistory(await Promise.all(files), { key: parseKey(key) });
}

async function drifted() {
  const all = BUS_SERVICES.map((service) =>
    site.api(`/v1/services/${service}/rebuild`, { check: true }),
  );
  const tables = (await Promise.all(all)).flatMap((result) => result.tables);
  return tables.filter(({ missing, unexpected }) => missing + unexpected > 0);
}

/** A call by each of these end users, which they then read. */
async function sendAs(pairing: Pairing, ...users: string[]) {
  const { publicKey, privateKey } = await generateKeyPair('EdDSA');
  const [issuer, audience] = ['https://login.test', 'agents'];
  const jwks = JSON.stringify({ keys: [await exportJWK(publicKey)] });
  await site.api('/v1/issuers/staff', { issuer, audience, jwks, for: 'users' });
  for (const sub of users) {
    const user = await new SignJWT({ iss: issuer, aud: audience, sub })
      .setProtectedHeader({ alg: 'EdDSA' })
      .setIssuedAt()
      .setExpirationTime('10m')
      .sign(privateKey);
    tasks[sub] = await send({ ...pairing, user }, 'mine');
    await getTask({ ...pairing, user }, tasks[sub].id);
    await eventually(() => site.records({ kind: 'read', task: tasks[sub].id })).toHaveLength(1);
  }
}

async function cosigned() {
  await site.records({ kind: 'erasure' });
  const { size, unsealed } = await site.api('/v1/audit/sealing');
  const sizeOf = async () => (await site.api('/v1/witnesses')).items[0].size;
  await eventually(sizeOf).toBeGreaterThanOrEqual(size + unsealed);
}

beforeAll(async () => {
  [site, witness, receiver, agent] = await Promise.all([
    // An aged event would pass for one that has long gone unsealed.
    startDeployment({ ...SETTINGS, HANDFAST_MAX_SEALING_LAG: 'off' }),
    startGateway({ env: SETTINGS }),
    listen((_, response) => response.writeHead(503).end()),
    startRoughAgent(
      ({ text, answer }) =>
        answer(text === 'ask' ? task('input-required', 'What?') : message('Hi')),
      false,
    ),
  ]);
  server = await site.serve(['all']);
  await site.ready();
  ({ key } = await site.api('/v1/audit/key'));
  const under = (type: string, params: object) =>
    site.connect(plain.callee, { obligations: [{ type, params }] });
  plain = await site.pair(agent.url);
  idle = await site.connect(plain.callee);
  limited = await under('rate_limit', { max: 3, window: 'day' });
  trusted = await under('require_fresh_consent', { max_age_seconds: 3_600 });
  supervised = await under('require_fresh_consent', { max_age_seconds: 0 });

  old = await send(plain, 'a private word');
  await send(idle, 'hello');
  await site.api('/v1/erasures', { task: (await send(plain, 'erased')).id });
  early = (await site.api('/v1/audit/sealing')).checkpoint;
  staleTap = (await site.api('/v1/events')).next_cursor;
  // More than two tiles and blocks.
  for (let round = 0; round < 15; round += 1)
    await Promise.all(Array.from({ length: 20 }, () => send(plain, 'hello')));
  open = await send(plain, 'ask');
  pushed = await send(plain, 'hello', { taskPushNotificationConfig: { url: receiver.url } });
  tasks.approved = await send(trusted, 'hello');
  await site.api(`/v1/approvals/${decisionOf(tasks.approved)}/approve`, {});
  await eventually(async () => stateOf(await getTask(trusted, tasks.approved.id))).toBe(
    'COMPLETED',
  );
  for (const text of ['one', 'two', 'three']) await send(limited, text);
  await site.records({ kind: 'erasure' });
  await site.sql(`set session_replication_role = replica;
    update policy.event_keys set expires_at = now();
    update policy.usage set time = time - interval '2 days';
    update policy.events set time = time - interval '2 days' where data ->> 'spent' is not null`);
  repeated = (await rpc(plain, 'SendMessage', { message: sentTwice })).result.task;
  await site.records({ kind: 'erasure' });

  held = await site.connect(plain.callee);
  tasks.held = await send(held, 'disputed');
  await sendAs(held, 'ada', 'bob');
  tasks.awaiting = await send(supervised, 'hello');
  tasks.counted = await send(limited, 'today');
  hold = await site.api('/v1/legal-holds', { connection: held.connectionId, reason: 'Case' });
});
afterAll(() => Promise.all([site, witness, agent, receiver].map((one) => one?.stop())));

it('takes nothing that a witness has not cosigned', async () => {
  const { key: its } = await witness.api('/v1/witness/key');
  await site.api('/v1/witnesses', { url: `${witness.publicUrl}/witness`, key: its });
  const { status, stdout } = await archive('none');
  expect([status, existsSync(path('none'))]).toEqual([0, false]);
  expect(stdout).toMatch(
    /No record can be archived.*\n.*witness \S+ has not cosigned.*\nRemoved 0 records and 0 events/,
  );

  await witness.api('/v1/witness/logs', { url: `${site.publicUrl}/ledger`, key });
  await cosigned();
});

it('removes nothing for a file that is not right, or for one who is no admin', async () => {
  const before = await count('policy.events');
  const file = await written('refused');
  const root = toBase64(Buffer.alloc(32));
  expect((await commit({ ...file, root })).body.error.code).toBe('evidence_invalid');
  const { id } = await site.api('/v1/audit/exports', {});
  expect((await commit({ ...file, id })).body.error.message).toMatch(/not an archive/);
  const future = await site.request('/v1/audit/archives', { before: '2999-01-01T00:00:00Z' });
  expect(future.body.error.message).toMatch(/in the future/);

  const text = await readFile(path('refused'), 'utf8');
  await writeFile(path('refused'), text.replace('"decision":"allow"', '"decision":"deny!"'));
  expect((await archive('refused')).stderr).toMatch(/nothing was removed.*has been altered/);

  const removal = await site.api('/v1/audit/removals', {
    cursor: Buffer.from('{"stage":1,"after":0}').toString('base64url'),
  });
  expect([removal.events, await count('policy.events')]).toEqual([0, before]);
  const auditor = adminOf(site.adminUrl, (await site.api('/v1/api-keys', { role: 'auditor' })).key);
  expect((await auditor.request('/v1/audit/archives', { before: now() })).status).toBe(403);
});

it('minds a hold that is placed while the file is written', async () => {
  const file = await written('overtaken');
  for (const [scope, code] of [
    [{ connection: idle.connectionId }, 'version_conflict'],
    [{}, 'legal_hold'],
  ] as const) {
    const { id } = await site.api('/v1/legal-holds', { ...scope, reason: 'Late' });
    expect((await commit(file)).body.error).toMatchObject({
      code,
      message: expect.stringMatching(/legal hold/),
    });
    await site.api(`/v1/legal-holds/${id}/release`, {});
  }
});

it('moves the records before a legal hold to a file, with the events of their calls', async () => {
  const summary = await site.api('/v1/audit/summary');
  const { id: underWay } = await site.api('/v1/audit/exports', {});
  const rival = await written('rival');
  const partials = [`${path('first')}.7.part`, `${path('first')}.old.7.part`];
  for (const partial of partials) await writeFile(partial, 'What a run that was killed has left.');
  const report = await json('audit', 'archive', '--before', '0s', '--out', path('first'));
  const { end } = report.archive;
  expect(report).toMatchObject({
    archive: { start: 0, inputs: false, file: 'first.jsonl' },
    stoppedBy: `A legal hold covers the connection ${held.connectionId}.`,
    removed: { records: end, kept: 4 },
  });
  expect(partials.map(existsSync)).toEqual([false, true]);
  const text = await readFile(path('first'), 'utf8');
  expect([
    end > 600,
    text.includes('a private word'),
    (await stat(path('first'))).mode & 0o777,
  ]).toEqual([true, false, 0o600]);
  expect(
    (await site.records({ kind: 'admin' })).find(({ type }) => type === 'RecordsArchived'),
  ).toMatchObject({
    actor: 'admin',
    data: {
      start: 0,
      end,
      file: 'first.jsonl',
      sha256: createHash('sha256').update(text).digest('hex'),
    },
  });

  const calls = [
    open,
    pushed,
    tasks.approved,
    repeated,
    tasks.held,
    tasks.ada,
    tasks.bob,
    tasks.awaiting,
    tasks.counted,
  ];
  const left = await site.sql(
    "select id from policy.events where type = 'CallDecided' order by position",
  );
  expect(left.map(({ id }) => id)).toEqual(calls.map(decisionOf));
  expect((await site.sql('select id from tasks.tasks order by id')).map(({ id }) => id)).toEqual(
    calls.map(({ id }) => id),
  );
  expect(await count(`ledger.records where index < ${end}`)).toBe(0);
  for (const log of ['policy', 'tasks'])
    expect(
      await count(`${log}.contents left join ${log}.events using (position) where id is null`),
    ).toBe(0);
  expect((await site.api('/v1/audit/summary')).total).toEqual(summary.total);
  expect((await site.api('/v1/audit/summary?by=caller')).partial).toBe(true);

  // Neither the other run nor an export that had begun can go on as if nothing had happened.
  expect((await commit(rival)).body.error.code).toBe('version_conflict');
  expect((await site.request(`/v1/audit/exports/${underWay}`)).body.error.code).toBe(
    'version_conflict',
  );
  expect((await site.run('audit', 'export', '--out', path('first'))).stderr).toMatch(
    /is an archive/,
  );
  await writeFile(`${path('next')}.7.part`, 'What an export that was killed has left.');
  await site.run('audit', 'export', '--out', path('next'));
  expect([path('next'), `${path('next')}.7.part`].map(existsSync)).toEqual([true, false]);
  expect((await site.run('audit', 'reapply', path('first'), '--key', key)).stderr).toMatch(
    /Give a later export too/,
  );
});

it('names the file to an operator who asks for an archived record', async () => {
  const id = decisionOf(old);
  for (const route of [`decisions/${id}`, `records/${id}/receipt`]) {
    const { status, body } = await site.request(`/v1/audit/${route}`);
    expect([status, body.error.code, body.error.message]).toEqual([
      410,
      'record_archived',
      expect.stringContaining('first.jsonl'),
    ]);
  }
  expect((await site.api(`/v1/audit/records?task=${old.id}`)).archived.file).toBe('first.jsonl');
  const asked = await fetch(`${plain.baseUrl}receipts/${id}`, {
    headers: { authorization: `Bearer ${plain.bearer}` },
  });
  expect([asked.status, await asked.text()]).toEqual([410, expect.not.stringContaining('first')]);
  const unknown = await site.request(`/v1/audit/decisions/${id.replace(/^..../, '0000')}`);
  expect(unknown.body.error.code).toBe('record_not_found');
});

it('goes on with what was in use, and with every chain', async () => {
  const delivered = agent.sends().length;
  expect((await rpc(plain, 'SendMessage', { message: sentTwice })).result.task.id).toBe(
    repeated.id,
  );
  expect(agent.sends()).toHaveLength(delivered);
  expect(stateOf(await send(trusted, 'hello'))).toBe('COMPLETED');
  expect((await site.api(`/v1/audit/decisions/${decisionOf(tasks.held)}`)).inputs).not.toBeNull();
  await getTask(plain, open.id);
  await eventually(() => site.records({ kind: 'read', task: open.id })).toHaveLength(1);
  // Its record has gone, by which an erasure would find its inputs.
  expect((await site.api(`/v1/audit/decisions/${decisionOf(open)}`)).inputs).toBeNull();
  const answer = await rpc(plain, 'SendMessage', {
    message: messageOf('this', { taskId: open.id }),
  });
  expect(stateOf(answer.result.task)).toBe('COMPLETED');
  expect((await site.api('/v1/erasures', { task: pushed.id })).tasks).toBe(1);

  const next = decisionOf(await send(idle, 'hello'));
  const byAgent = await site.records({ agent: idle.caller });
  expect(byAgent.map(({ type, seq }) => [type, seq])).toEqual([
    ['LegalHoldPlaced', 4],
    ['LegalHoldReleased', 5],
    ['CallDecided', 6],
    ['TaskFinished', 7],
  ]);
  const withBearers = await site.records({ by: 'admin', withBearers: 'true' });
  expect(withBearers.map(({ id }) => id)).toContain(next);
  await cosigned();
  const receipt = await site.api(`/v1/audit/records/${next}/receipt`);
  expect(verifyReceipt(receipt, key).valid).toBe(true);

  const { id } = await site.api('/v1/audit/exports', { connection: idle.connectionId });
  const text = await download(id, 'idle');
  const { verification } = await verifyPart([Buffer.from(text)], { key: parseKey(key) });
  expect(verification).toMatchObject({ valid: true, records: 5, start: expect.any(Number) });
});

it('rebuilds every table, and still counts each quota', async () => {
  expect(await drifted()).toEqual([]);
  await site.sql(`delete from policy.usage; delete from tasks.tasks where waits_for is null;
    delete from ledger.tiles where level = 1`);
  for (const service of ['policy', 'tasks', 'ledger'])
    await site.api(`/v1/services/${service}/rebuild`, {});
  const states = [];
  for (const text of ['two', 'three', 'four']) states.push(stateOf(await send(limited, text)));
  expect(states).toEqual(['COMPLETED', 'COMPLETED', 'REJECTED']);
  expect(await drifted()).toEqual([]);
});

it('has taps say where they begin', async () => {
  const { items, begins } = await site.api('/v1/events?subject=policy&since=2000-01-01T00:00:00Z');
  expect(begins).toMatchObject([{ log: 'policy', position: Number(items[0].sequence) }]);
  const { status, body } = await site.request(`/v1/events?cursor=${staleTap}`);
  expect([status, body.error.message]).toEqual([
    410,
    expect.stringMatching(/now begins at position \d+/),
  ]);
});

it('has trials and suggestions say that they leave archived calls out', async () => {
  const {
    begins: [{ after: archivedThrough }],
  } = await site.api('/v1/events?subject=policy&since=2000-01-01T00:00:00Z');
  const source = 'forbid (principal, action, resource);';
  const later = new Date(Date.parse(archivedThrough) + 1).toISOString();
  const trials = [{}, { from: archivedThrough }, { from: later }, { limit: 1 }].map((range) =>
    site.api('/v1/policies/diff', { source, ...range }),
  );
  expect((await Promise.all(trials)).map((effect) => effect.archivedThrough)).toEqual([
    archivedThrough,
    archivedThrough,
    undefined,
    undefined,
  ]);
  await writeFile(`${site.folder}/draft.cedar`, source);
  expect((await site.run('policy', 'diff', `${site.folder}/draft.cedar`)).stdout).toMatch(
    /calls up to .* UTC, which have been archived/,
  );

  expect(await site.api('/v1/suggested-agreements')).toMatchObject({
    archivedThrough,
    yaml: expect.stringContaining(`# Calls up to ${archivedThrough} have been archived`),
  });
  expect((await site.api(`/v1/suggested-agreements?from=${later}`)).yaml).not.toContain('archived');
});

it('stops short of a call that awaits approval, and of one that a quota counts', async () => {
  await site.api(`/v1/legal-holds/${hold.id}/release`, {});
  const awaiting = decisionOf(tasks.awaiting);
  expect((await close()).stoppedBy).toBe(`The call ${awaiting} awaits approval.`);
  await site.api(`/v1/approvals/${awaiting}/refuse`, {});
  expect((await close()).stoppedBy).toMatch(/^A quota can still count/);
});

it('finishes a run that was cut off, under a new key', async () => {
  await site.sql(`set session_replication_role = replica;
    update policy.event_keys set expires_at = now();
    update ledger.archives set until = until - interval '1 year'`);
  const file = await written('second', { inputs: true });
  expect((await commit(file)).body.left).toBeGreaterThan(0);
  expect(await drifted()).toEqual([]);
  const total = await site.api('/v1/legal-holds', { reason: 'Late' });
  expect((await site.request('/v1/audit/removals', {})).body.error.code).toBe('legal_hold');
  await site.api(`/v1/legal-holds/${total.id}/release`, {});
  const late = await site.api('/v1/legal-holds', { connection: held.connectionId, reason: 'Late' });
  // The records go, and then the old tiles.
  for (let batch = 0; batch < 2; batch += 1) await site.api('/v1/audit/removals', {});
  await server.end('SIGTERM');
  await writeFile(`${site.folder}/early`, early);
  await site.withoutNats(async () => {});
  await site.serve(['all'], { HANDFAST_KNOWN_CHECKPOINT: `${site.folder}/early` });
  await site.ready();

  const report = await json('audit', 'archive', '--before', '0s', '--out', path('second'));
  expect(report).toMatchObject({
    resumed: true,
    archive: { id: file.id },
    removed: { records: 0 },
  });
  expect(await getTask(plain, repeated.id)).toBeUndefined();

  // The hold came after the commit, and keeps the call's events until a run after its release.
  expect((await site.api(`/v1/audit/decisions/${decisionOf(tasks.held)}`)).inputs).not.toBeNull();
  expect(stateOf(await getTask(held, tasks.held.id))).toBe('COMPLETED');
  await site.api(`/v1/legal-holds/${late.id}/release`, {});
  // Meanwhile an erasure finds their inputs and reads, though no record leads to them.
  const copiesOf = (user: string) =>
    Promise.all([
      count(`policy.contents where body like '%"user":"${user}"%'`),
      count(`tasks.contents join tasks.events using (position)
        where type = 'TasksRead' and data::text like '%${tasks[user].id}%'`),
    ]);
  expect(await site.api('/v1/erasures', { task: tasks.bob.id })).toMatchObject({ inputs: 1 });
  expect([await copiesOf('ada'), await copiesOf('bob')]).toEqual([
    [1, 1],
    [0, 0],
  ]);
  expect(await site.api('/v1/erasures', { user: 'ada' })).toMatchObject({ tasks: 1, inputs: 1 });
  expect(await copiesOf('ada')).toEqual([0, 1]);
  for (let cursor; cursor !== null;)
    cursor = (await site.api('/v1/audit/removals', { cursor })).next_cursor;
  expect(await getTask(held, tasks.held.id)).toBeUndefined();
  expect(
    (await site.api('/v1/audit/archives')).items.map(({ file: name, left }) => [name, left]),
  ).toEqual([
    ['second.jsonl', 0],
    ['first.jsonl', 0],
  ]);
  expect(await drifted()).toEqual([]);
  ({ key } = await site.api('/v1/audit/key/rotate', {}));
  await cosigned();
});

it('has filled a wiped NATS from where the logs begin', async () => {
  const connection = await connect(connectionOptions(site.env.NATS_URL, 'test'));
  onTestFinished(() => connection.close());
  const { streams } = await jetstreamManager(connection);
  for (const log of ['policy', 'tasks'] as const) {
    const [{ position }] = await site.sql(`select position::int from ${log}.log_head`);
    const state = async () => (await streams.info(tapStreamOf(log))).state;
    await eventually(async () => (await state()).last_seq).toBeGreaterThanOrEqual(position);
    expect((await state()).first_seq).toBeGreaterThan(300);
  }
});

it('keeps only the hashes that later proofs need', async () => {
  expect(await count('ledger.tiles where level = 0 and index < 2')).toBe(0);
  const from = early.split('\n')[1];
  expect((await fetch(`${site.publicUrl}/ledger/consistency?from=${from}`)).status).toBe(410);
  await expect(site.sql('delete from ledger.records')).rejects.toThrow('append-only');
  const archiving = "set handfast.archiving = 'on'; set search_path = ledger;";
  for (const statement of [
    'delete from records',
    'truncate records',
    'update archives set end_index = 9999',
  ])
    await expect(site.sql(archiving + statement)).rejects.toThrow('append-only');
});

it('verifies the archives and a later export as one history', async () => {
  const { start } = await json(
    'audit',
    'export',
    '--out',
    path('later'),
    '--since',
    `${site.folder}/early`,
  );
  const { key: its } = await witness.api('/v1/witness/key');
  const files = ['later', 'first', 'second'].map(path);
  const trusted = ['--key', key, '--since', `${site.folder}/early`, '--witness', its];
  const result = await json('audit', 'replay', ...files, ...trusted);
  const { size } = await site.api('/v1/audit/sealing');
  expect(result).toMatchObject({
    valid: true,
    records: size,
    differing: 0,
    decisions: 321,
    reproduced: 11,
  });
  expect((await site.run('audit', 'verify', path('later'), '--key', key)).stdout).toContain(
    `begins at record ${start}.`,
  );
  expect((await json('audit', 'verify', path('later'), ...trusted)).error).toMatch(
    /Give the archives too/,
  );
  expect(await json('audit', 'reapply', ...files, '--key', key)).toMatchObject({ lost: 0 });

  const all = ['first', 'second', 'later'];
  expect(await together(['rival', ...all])).toMatchObject({ valid: true, records: size });
  expect(await together(['second', 'later'])).toMatchObject({
    valid: true,
    start: expect.any(Number),
  });
  const faults: [string[], ((text: string) => string) | undefined, RegExp][] = [
    [['first', 'later'], undefined, /An archive is missing/],
    [['first', 'idle'], undefined, /only part of the ledger/],
    [all, (text) => text.replace(/^\{"index":300,.*\n/m, ''), /Record 300 is missing/],
    [
      all,
      (text) => text.replace('"inputs":true}', '"inputs":false}'),
      /not the one that the closing record names/,
    ],
    [all, (text) => text.replace(/,"salt":"[^"]+","content":.*\}$/m, '}'), /no sealed erasure/],
  ];
  for (const [names, change, fault] of faults)
    expect(await together(names, change)).toMatchObject({
      valid: false,
      error: expect.stringMatching(fault),
    });
});

it('satisfies a second verifier, unless a file is altered or missing', async () => {
  const [first, second, later, rival, partial] = await Promise.all(
    ['first', 'second', 'later', 'rival', 'idle'].map((name) => readFile(path(name), 'utf8')),
  );
  const headerOf = (text: string) => JSON.parse(text.split('\n', 1)[0]);
  const end = Number(headerOf(later).checkpoint.split('\n')[1]);
  const { start } = headerOf(second);
  expect(verifyAgain(later, key)).toBe(end - headerOf(later).start);
  expect(verifyHistoryAgain([later, first, second], key)).toEqual({ start: 0, end });
  expect(verifyHistoryAgain([rival, first, second, later], key)).toEqual({ start: 0, end });
  expect(verifyHistoryAgain([second, later], key)).toEqual({ start, end });

  const withHeader = (text: string, members: object) =>
    text.replace(/.*/, () => JSON.stringify({ ...headerOf(text), ...members }));
  const denied = (text: string) => text.replace('"decision":"allow"', '"decision":"deny!"');
  const unsigned = headerOf(first).checkpoint.replace(/\n\n.*/s, '\n\n');
  const faults: [string[], RegExp | string][] = [
    [[first, later], `No file has record ${start}.`],
    [[first, second], 'The key has not signed it.'],
    [[first, second, partial], 'A file has no run.'],
    [[denied(first), second, later], /The proof of record \d+ fails/],
    [[first, second, denied(later)], /The proof of record \d+ fails/],
    [[first.replace(/^\{"index":300,.*\n/m, ''), second, later], 'Record 300 is not in its place.'],
    [[first.replace(/.*\n$/, ''), second, later], 'The file is cut short.'],
    [[first, second.replace('"inputs":true}', '"inputs":false}'), later], 'of another file'],
    [
      [first, second.replace(/,"salt":"[^"]+","content":.*\}$/gm, '}'), later],
      'Inputs are missing',
    ],
    [[withHeader(first, { checkpoint: unsigned }), second, later], 'No key has signed an archive.'],
    [[first, second, withHeader(later, { keyChanges: [] })], 'No key has signed an archive.'],
  ];
  for (const [texts, fault] of faults) expect(() => verifyHistoryAgain(texts, key)).toThrow(fault);
});

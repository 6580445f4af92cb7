import { readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { connectionOptions } from '@handfast/bus';
import { query } from '@handfast/testing/databases';
import { connect } from '@nats-io/transport-node';
import { afterAll, assert, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import type { Pairing } from '../support/admin.ts';
import { ROOT, run } from '../support/command.ts';
import { eventually } from '../support/eventually.ts';
import { listen } from '../support/listener.ts';
import { execute, lacks, startProgram } from '../support/programs.ts';
import { getTask, messageOf, rpc, send, stateOf, textOf } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { type Provisioned, SERVICES, startProvisioned } from './provisioned.ts';

let site: Provisioned;
let agent: SdkAgent;
let pairing: Pairing;
let running;

async function doctor(name: string, env: object = {}) {
  const { status, stdout } = await run(['doctor', name, '--json'], {
    env: { ...site.envOf(name), ...env },
  });
  const { findings } = JSON.parse(stdout);
  const problems = findings.filter((finding) => finding.status !== 'pass');
  return { status, text: stdout, problems: problems.map((it) => `${it.check}: ${it.detail}`) };
}

describe.skipIf(lacks('openssl'))('six processes, each with its own credentials, over TLS', () => {
  beforeAll(async () => {
    [site, agent] = await Promise.all([startProvisioned(), startSdkAgent()]);
    const early = await run(['serve', 'ledger'], { env: site.envOf('ledger') });
    assert.include(early.stderr, 'Run `handfast migrate`');
    const migrated = await run(['migrate'], { env: site.files.migrate });
    assert.equal(migrated.status, 0, migrated.stderr);
    running = await site.serveAll();
    pairing = await site.pair(agent.url);
  });
  afterAll(() => Promise.all([site?.stop(), agent?.stop()]));

  it('serve, record and revoke, and NATS refuses them nothing', async () => {
    const large = 'x'.repeat(1_500_000);
    expect(textOf(await send(pairing, large))).toBe(`echo: ${large}`);
    const other = await site.connect(pairing.callee);
    await site.api(`/v1/connections/${other.connectionId}/revoke`, {});
    expect(stateOf(await send(other, 'too late'))).toBe('AUTH_REQUIRED');
    const decisions = await site.records({ kind: 'decision' });
    expect(decisions.map(({ decision }) => decision)).toEqual(['allow', 'deny']);
    expect(site.nats.log).not.toContain('Violation');
  });

  it('hold only their own secrets, which a second provision keeps', async () => {
    const holdersOf = (secret: string) => SERVICES.filter((name) => secret in site.files[name]);
    expect(holdersOf('HANDFAST_MASTER_KEY')).toEqual(['identity']);
    expect(holdersOf('HANDFAST_ADMIN_TOKEN')).toEqual(['ingress']);
    expect(holdersOf('DATABASE_URL')).not.toContain('ingress');

    const before = await readFile(`${site.secrets}/identity.env`, 'utf8');
    expect(await run(['provision', '--out', site.secrets])).toMatchObject({ status: 0 });
    expect(await readFile(`${site.secrets}/identity.env`, 'utf8')).toBe(before);
  });

  it.each([
    ['select from identity.contents', 'permission denied for schema identity'],
    ['drop trigger append_only on policy.events', 'must be owner'],
    ['delete from policy.events', 'append-only'],
  ])("policy's role cannot %s", async (statement, refusal) => {
    await expect(query(site.files.policy.DATABASE_URL, statement)).rejects.toThrow(refusal);
  });

  it.each([
    ['ingress', 'send on', 'identity.v1.bearer.open'],
    ['ingress', 'send on', 'identity.v1.checkpoint.sign'],
    ['ingress', 'listen on', 'policy.v1.call.decide'],
    ['tasks', 'send on', 'identity.v1.bearer.open'],
    ['tasks', 'send on', 'policy.v1.connection.change'],
    ['tasks', 'send on', 'handfast.events.policy.CallDecided.v1'],
    ['registry', 'listen on', '_INBOX.policy.>'],
    ['tap', 'send on', 'handfast.events.policy.CallDecided.v1'],
    ['tap', 'send on', '$JS.API.STREAM.PURGE.HANDFAST_POLICY'],
    ['tap', 'listen on', 'tasks.v1.message.send'],
  ])("%s's user cannot %s %s", async (user, verb, subject) => {
    const nats = await connect(connectionOptions(site.files[user].NATS_URL, user));
    onTestFinished(() => nats.close());
    const attempt = verb === 'send on' ? nats.request(subject) : nats.subscribe(subject).closed;
    expect(`${await attempt.catch((error) => error)}`).toContain('Permissions Violation');
  });

  it('pass the doctor, which names each thing that is wrong', async () => {
    const { identity, tap, tasks } = site.files;
    const [ingress, wrongKey, wrongUsers, untrusted] = await Promise.all([
      doctor('ingress'),
      doctor('identity', { HANDFAST_MASTER_KEY: 'a'.repeat(64), HANDFAST_PROT: '1' }),
      doctor('policy', { NATS_URL: tap.NATS_URL, DATABASE_URL: tasks.DATABASE_URL }),
      doctor('ingress', {
        NATS_URL: identity.NATS_URL.replace(/\?.*/, ''),
        HANDFAST_PUBLIC_URL: agent.url,
        HANDFAST_ADMIN_TOKEN: '',
      }),
    ]);
    const like = (...patterns: RegExp[]) => patterns.map((each) => expect.stringMatching(each));
    expect(ingress).toMatchObject({ status: 0, problems: like(/^witnesses: Nobody cosigns/) });
    expect(ingress.text).toMatch(/over TLS[^]*leads to this gateway/);
    expect(wrongKey).toMatchObject({
      status: 1,
      problems: like(/^settings: HANDFAST_PROT/, /^keys: HANDFAST_MASTER_KEY is not the key/),
    });
    expect(wrongUsers.problems).toEqual(
      like(/^postgres: .* may not use the policy schema/, /^nats: .*identity\.v1\.bearer\.open/),
    );
    expect(untrusted.problems).toEqual(
      like(/ADMIN_TOKEN is not set/, /^nats: .*certificate/, /^public-url: .*HTTP 404/),
    );
    expect(wrongUsers.text).not.toContain(new URL(tasks.DATABASE_URL).password);
  });

  it('feed a SIEM through the example, across its outage and its own restart', async () => {
    const received: any[] = [];
    let posts = 0;
    const siem = await listen((request, response) => {
      void text(request).then((lines) => {
        if (++posts === 1) return response.writeHead(503).end();
        received.push(
          ...lines
            .trimEnd()
            .split('\n')
            .map((line) => JSON.parse(line)),
        );
        return response.end();
      });
    });
    onTestFinished(() => siem.stop());
    function startForwarder() {
      const env = { NATS_URL: site.files.tap.NATS_URL, SIEM_URL: siem.url };
      const started = startProgram(process.execPath, [`${ROOT}/examples/siem/forward.js`], { env });
      onTestFinished(() => started.stop().then(() => {}));
      return started;
    }
    const ids = () => received.map(({ id }) => id);

    const first = startForwarder();
    const { items } = await site.api('/v1/events?since=2000-01-01T00:00:00Z');
    await eventually(ids).toEqual(expect.arrayContaining(items.map(({ id }) => id)));
    expect(received).toEqual(expect.arrayContaining(items));
    await first.stop();
    const missed = await send(pairing, 'while the forwarder is down');
    startForwarder();
    await eventually(ids).toContain(missed.metadata.record_id);
    expect(JSON.stringify(received)).not.toContain('forwarder');
  });

  it('lose no call while policy and tasks are replaced under load', async () => {
    const outcomes: string[] = [];
    let isRolling = true;
    await Promise.all(['policy', 'tasks'].map((name) => site.serve(name)));
    const callers = Array.from({ length: 8 }, async () => {
      while (isRolling) {
        const { result, error } = await rpc(pairing, 'SendMessage', { message: messageOf('roll') });
        outcomes.push(stateOf(result?.task) ?? error.message);
      }
    });
    await eventually(() => outcomes.length).toBeGreaterThan(16);
    const ended = await Promise.all([running.policy.end('SIGTERM'), running.tasks.end('SIGTERM')]);
    isRolling = false;
    await Promise.all(callers);
    expect(ended).toMatchObject([{ status: 0 }, { status: 0 }]);
    expect(new Set(outcomes)).toEqual(new Set(['COMPLETED']));
  });

  it('archive their calls, and NATS refuses them nothing for it', async () => {
    const refusals = () => site.nats.log.split('Violation').length;
    const before = refusals();
    const env = {
      HANDFAST_URL: site.adminUrl,
      HANDFAST_TOKEN: site.files.ingress.HANDFAST_ADMIN_TOKEN,
    };
    const [archive, later] = [`${site.folder}/archive.jsonl`, `${site.folder}/later.jsonl`];
    const audit = async (...words: string[]) => {
      const { stdout, stderr } = await run(['audit', ...words, '--json'], { env });
      return stdout ? JSON.parse(stdout) : stderr;
    };
    const old = await send(pairing, 'to be archived');
    await query(site.files.policy.DATABASE_URL, 'update policy.event_keys set expires_at = now()');
    await site.records({ kind: 'erasure' });

    expect(
      await audit('archive', '--before', '0s', '--with-inputs', '--out', archive),
    ).toMatchObject({ stoppedBy: null, removed: { kept: 0 } });
    expect(await getTask(pairing, old.id)).toBeUndefined();
    for (const path of [`audit/decisions/${old.metadata.record_id}`, `tasks/${old.id}`])
      expect((await site.request(`/v1/${path}`)).body.error.code).toBe('record_archived');
    expect(await site.api('/v1/erasures', { user: 'nobody' })).toMatchObject({ inputs: 0 });
    await audit('export', '--out', later);
    const { key } = await site.api('/v1/audit/key');
    expect(await audit('verify', archive, later, '--key', key)).toMatchObject({ valid: true });
    expect(refusals()).toBe(before);
  });

  it.skipIf(lacks('pg_dump', 'pg_restore'))('go on from a dump, beside an empty NATS', async () => {
    const kept = await send(pairing, 'before the backup');
    const dump = `${site.folder}/handfast.dump`;
    const database = `--dbname=${site.files.migrate.DATABASE_URL}`;
    await execute('pg_dump', [database, '--format=custom', `--file=${dump}`]);
    const lost = await send(pairing, 'after the backup');

    await site.loseEverything();
    await execute('pg_restore', [database, '--clean', '--if-exists', '--single-transaction', dump]);
    await site.serveAll();

    expect(textOf(await getTask(pairing, kept.id))).toBe('echo: before the backup');
    expect(await getTask(pairing, lost.id)).toBeUndefined();
    const next = await send(pairing, 'after the restore');
    const decisions = await site.records({ kind: 'decision' });
    expect(decisions.slice(-2).map(({ id }) => id)).toEqual(
      [kept, next].map(({ metadata }) => metadata.record_id),
    );

    const nats = await connect(connectionOptions(site.files.tap.NATS_URL, 'tap'));
    onTestFinished(() => nats.close());
    const head = `select position::int,
      (select coalesce(max(position), 0)::int from policy.log_starts) as archived from policy.log_head`;
    const [{ position, archived }] = await query(site.files.policy.DATABASE_URL, head);
    const info = async () => (await nats.request('$JS.API.STREAM.INFO.HANDFAST_POLICY')).json();
    await eventually(info).toMatchObject({
      state: { messages: position - archived, last_seq: position },
    });
  });
});

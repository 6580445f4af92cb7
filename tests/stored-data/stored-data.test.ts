import { createHash } from 'node:crypto';
import { BUS_SERVICES } from '@handfast/contracts';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { dataKeysIn } from '../keys/scene.ts';
import { fateOf } from '../renewal/scenes.ts';
import { adminOf } from '../support/admin.ts';
import { check } from '../support/evidence.ts';
import { getTask, send, stateOf, textOf } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { tokenOf } from './chapters/fleet.ts';
import { fixtureOf, FOLDERS } from './opened.ts';
import { type Site, UNDER_WAY } from './site.ts';

const versions = FOLDERS.filter((name) => !name.endsWith(UNDER_WAY));

describe.each(versions)('the data that version %s wrote', (version) => {
  const fixture = fixtureOf(version);
  const { known, read } = fixture;
  let site: Site;
  let agent: SdkAgent;
  const billing = (bearer: string) => site.target('billing', bearer);

  beforeAll(async () => {
    [site, agent] = await Promise.all([fixture.open(), startSdkAgent()]);
  });
  afterAll(() => Promise.all([fixture.close(), agent?.stop()]));

  it('reads back as it was', async () => {
    await fixture.expectViews();
    for (const { bearer, task } of known.tasks)
      expect(await getTask(billing(bearer), task.id)).toMatchObject(task);
    expect(await getTask(billing(known.bearers.active), known.erasedTask)).toBeUndefined();
  });

  it.runIf(version === '0.1.0')('is closed to that version once it is upgraded', async () => {
    for (const service of BUS_SERVICES) {
      const rows = await fixture.query(`select name from ${service}.kysely_migration`);
      const before = read('database.sql')
        .split(`INTO ${service}.kysely_migration `)[1]
        .split(';')[0];
      // A release refuses any migration that it does not know, unless that is additive.
      const refused = rows.filter(
        ({ name }) => !before.includes(name) && !name.endsWith('-additive'),
      );
      expect(refused, `${service}'s migrations`).not.toEqual([]);
    }
  });

  it('serves cards that suit 0.3 clients, and publishes those bytes', async () => {
    for (const { name } of known.views.agents.items) {
      const { baseUrl } = site.target(name, '');
      const bytes = await (await fetch(`${baseUrl}.well-known/agent-card.json`)).text();
      expect(JSON.parse(bytes).security).toEqual([{ arp: ['a2a'] }]);
      const digest = createHash('sha256').update(bytes).digest('hex');
      await expect
        .poll(async () => (await fetch(new URL(`/snapshots/${digest}`, baseUrl))).status, {
          timeout: 10_000,
        })
        .toBe(200);
    }
  });

  it('explains each of its decisions', async () => {
    const decisions = await fixture.query(
      "select id from policy.events where type = 'CallDecided'",
    );
    expect(decisions.length).toBe(known.replay.decisions);
    for (const { id } of decisions)
      expect(await site.api(`/v1/audit/decisions/${id}`)).toMatchObject({ id });
  });

  it('gives the same tables when its logs are replayed', async () => {
    expect(await fixture.driftedTables()).toEqual([]);
  });

  it('has no secret left in its old form after a rewrap', async () => {
    const [before] = await dataKeysIn(fixture.query);
    const { secrets } = await site.api('/v1/keys/rewrap', {});
    const after = await dataKeysIn(fixture.query);
    expect([secrets > 0, after.length, after.includes(before)]).toEqual([true, 1, false]);
  });

  it('keeps its keys, bearers and rules in force', async () => {
    const statusWith = async (key: string) =>
      (await adminOf(site.adminUrl, key).request('/v1/tasks')).status;
    const { auditor, worker, revoked } = known.keys;
    expect(await Promise.all([auditor, worker, revoked].map(statusWith))).toEqual([200, 403, 401]);

    // Adding an agent again passes only if the stored credential opens, and is the one given.
    const { upstream, runtime } = await site.api('/v1/agents/billing');
    const { kind: _kind, hasCredential: _has, ...declared } = runtime;
    const same = { name: 'billing', owner: 'finance', upstream: new URL(upstream).origin };
    const { credential } = known;
    await site.api('/v1/agents', { ...same, ...declared, credential });

    await site.api('/v1/agents/billing/refresh', { upstream: agent.url, credential });
    const { active, supervised: _, forgetful: __, ...ended } = known.bearers;
    expect(textOf(await send(billing(active), 'PIN 9876'))).toBe('echo: PIN [redacted]');
    for (const text of ['a refund', 'a secret'])
      expect(stateOf(await send(billing(active), text))).toBe('REJECTED');
    for (const bearer of Object.values<string>(ended)) await send(billing(bearer), 'too late');
    expect(agent.texts()).toEqual(['PIN 9876']);

    const disclosed = await site.api(`/v1/connections/${known.activeConnection}/token`, {});
    expect(disclosed.bearer).toBe(active);
    const accepted = await site.api('/v1/invitations/accept', { invitation: known.invitation });
    expect(textOf(await send(billing(accepted.bearer), 'hello'))).toBe('echo: hello');
  });

  it('keeps an owner from resuming what the admin suspended', async () => {
    const { key } = await site.api('/v1/api-keys', { role: 'owner', owner: 'finance' });
    const [{ connectionId }] = (await site.api('/v1/connections?status=suspended')).items;
    const resume = `/v1/connections/${connectionId}/resume`;
    const { body } = await adminOf(site.adminUrl, key).request(resume, {});
    expect(body.error.message).toMatch(/^An admin or a responder suspended/);
  });

  it.runIf(version === '0.1.0')(
    'enforces a stored guardrail that would now be refused for a misspelt field',
    async () => {
      const source = `forbid (principal, action, resource)
      when { context.call has txet || context.call.text like "*banned*" };`;
      const digest = createHash('sha256').update(source).digest('hex');
      // The fixture has no such rule, so this is the event that version 0.1.0 wrote for one.
      const event = JSON.stringify({ name: 'misspelt', version: 1, source, digest, agent: null });
      await fixture.query(
        `set search_path = policy;
      with head as (update log_head set position = position + 1 returning position, time)
      insert into events select position, gen_random_uuid(), 'guardrail:misspelt', 1,
        'GuardrailSet', 1, time, 'admin', '${event}' from head`,
      );
      await site.api('/v1/services/policy/rebuild', {});

      await expect(site.api('/v1/guardrails/another', { source })).rejects.toThrow('no call has');
      const caller = billing(known.bearers.active);
      expect((await send(caller, 'banned')).metadata.reason).toBe('guardrail_denied');
      expect(textOf(await send(caller, 'fine'))).toBe('echo: fine');
    },
  );

  it('has an export that still replays, and a ledger that goes on from it', async () => {
    expect(await fixture.replayExports()).toBeGreaterThan(0);
  });

  describe.runIf(known.fleet)('of its fleet', () => {
    const flights = (bearer: string) => site.target('flights', bearer);
    beforeAll(() => site.api('/v1/agents/flights/refresh', { upstream: agent.url }));

    it("calls under an agreement, with an agent's key", async () => {
      const task = await send(flights(known.fleet.agentKey), 'seat 1234');
      expect(textOf(task)).toBe('echo: seat [redacted]');
    });

    it("takes a workload's token and its user's, and no other subject's", async () => {
      const { issuerKey } = known.fleet;
      const as = async (subject: string) => ({
        ...flights(await tokenOf(issuerKey, 'workloads', subject)),
        user: await tokenOf(issuerKey, 'users', 'ada'),
      });
      expect(stateOf(await send(await as('planner'), 'hello'))).toBe('COMPLETED');
      expect(stateOf(await send(await as('stray'), 'hello'))).toBe('AUTH_REQUIRED');
      await expect.poll(() => site.records({ user: 'ada', kind: 'decision' })).toHaveLength(2);
    });

    it('keeps a renewed line as one, with only its last bearer', async () => {
      const { firstId, firstBearer, bearer, taskId } = known.fleet.line;
      expect(textOf(await getTask(flights(bearer), taskId))).toBe('echo: before the renewal');
      const fates = [await fateOf(flights(firstBearer)), await fateOf(flights(bearer))];
      await site.api(`/v1/connections/${firstId}/revoke`, {});
      expect([...fates, await fateOf(flights(bearer))]).toEqual([
        'connection_revoked',
        'COMPLETED',
        'connection_revoked',
      ]);
    });
  });

  describe.runIf(known.ledger)('of its ledger', () => {
    it('verifies the export that a retired key signed', async () => {
      const file = `${fixture.folder}/retired-key.jsonl`;
      expect(await check('verify', file, known.ledger.retiredKey)).toMatchObject({ valid: true });
    });

    it('replays the archive and an export of today as one history, which is cosigned', async () => {
      const { archivedDecision, witnessKey } = known.ledger;
      const { body } = await site.request(`/v1/audit/decisions/${archivedDecision}`);
      expect(body.error.code).toBe('record_archived');

      const files = [`${fixture.folder}/archive.jsonl`, `${site.data}/latest.jsonl`];
      await site.run('audit', 'export', '--out', files[1]);
      const trusted = ['--key', known.ledgerKey, '--witness', witnessKey];
      const replay = JSON.parse(await site.run('audit', 'replay', ...files, ...trusted, '--json'));
      const { size } = await site.api('/v1/audit/sealing');
      expect(replay).toMatchObject({ valid: true, differing: 0, records: size });
    });
  });

  it.skipIf(known.ledger)('can be archived, and still makes one history that replays', async () => {
    expect(await fixture.archiveAll()).toMatchObject({ valid: true, erased: known.replay.erased });
  });
});

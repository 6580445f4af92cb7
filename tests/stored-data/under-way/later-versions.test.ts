import { cp } from 'node:fs/promises';
import { readCheckpoint } from '@handfast/evidence';
import { Webhook } from 'standardwebhooks';
import { describe, expect, it } from 'vitest';
import { dataKeysIn } from '../../keys/scene.ts';
import { act, fateOf, show } from '../../renewal/scenes.ts';
import { getTask, messageOf, rpc, stateOf, type Target, textOf } from '../../support/rpc.ts';
import { FOLDERS } from '../opened.ts';
import { UNDER_WAY } from '../site.ts';
import { storyOf } from './chapters/streams.ts';
import { checkRecord, finishCommonWork } from './every-version.ts';
import { FIRST, workIn } from './work.ts';

const LATER = FOLDERS.filter((name) => name.endsWith(UNDER_WAY) && name !== FIRST);

const say = async (target: Target, text: string, ids: object) =>
  (await rpc(target, 'SendMessage', { message: messageOf(text, ids) })).result.task;

describe.each(LATER)('the work in %s', (name) => {
  const work = workIn(name);
  const { fixture, known, to, now, completed } = work;
  const api = (path: string, body?: object) => work.site.api(path, body);
  const fatesOf = (...callers: object[]) => Promise.all(callers.map((one) => fateOf(to(one))));
  const bearerOf = async (id: string) => (await act(work.site, id, 'token')).bearer;

  // These two come first, since a line goes on being renewed and an agent may be silent only so long.
  it('renews the terms whose time came while it was down', async () => {
    const { id, agent, expiresAt } = known.renewing;
    await expect.poll(async () => (await show(work.site, id)).replacedBy).not.toBeNull();
    const { replacedBy, overlapUntil } = await show(work.site, id);
    const next = await act(work.site, replacedBy, 'renewal', { renew: 'manual' });
    expect([next.createdAt >= known.time, next.expires > expiresAt]).toEqual([true, true]);
    expect(overlapUntil).toBe(expiresAt);
    expect(await fatesOf({ agent, bearer: await bearerOf(replacedBy) })).toEqual(['COMPLETED']);
  });

  it('takes up the streams that were cut off, with each token once and no match split', async () => {
    const { plain, redacted } = known.streams;
    for (const open of [plain, redacted]) expect(await now(open)).toMatchObject(open.task);

    work.neighbours.writer.isBack = true;
    expect([storyOf(await completed(plain)), storyOf(await completed(redacted))]).toEqual([
      'Once upon a time the code 1111 became 1234, and that was the end.',
      'Once upon a time the code [redacted] became [redacted], and that was the end.',
    ]);
    expect(['plain', 'redacted'].flatMap(work.neighbours.deliveriesOf)).toEqual([]);
  });

  it('reads the folded task, and takes the answer to its question', async () => {
    const { folded } = known.streams;
    expect(await now(folded)).toMatchObject(folded.task);
    await say(to(folded), 'go on', { taskId: folded.task.id });
    expect(storyOf(await completed(folded))).toBe(storyOf(folded.task));
  });

  it('has the witness cosign what it had not seen', async () => {
    const { size } = readCheckpoint(fixture.read('checkpoint'));
    expect(readCheckpoint(known.cosigned).size).toBeLessThan(size);
    await expect
      .poll(async () => (await api('/v1/witnesses')).items[0].size)
      .toBeGreaterThanOrEqual(size);
  });

  finishCommonWork(work);

  it('gives the channel the same message again, and then what had gathered', async () => {
    const { secret, messageId, taskIds } = known.channel;
    const posts = () => work.neighbours.postsTo('/channel');
    await expect
      .poll(posts)
      .toMatchObject([
        { headers: { 'webhook-id': messageId }, body: { data: { count: 1, taskId: taskIds[0] } } },
        { body: { data: { count: 2, taskId: taskIds[1], others: [{ taskId: taskIds[2] }] } } },
      ]);
    // `verify` would hold the time against today's.
    const [{ headers, body }] = posts();
    const sentAt = new Date(Number(headers['webhook-timestamp']) * 1_000);
    expect(headers['webhook-signature']).toBe(
      new Webhook(secret).sign(messageId, sentAt, JSON.stringify(body)),
    );
  });

  it('erases the message whose time was up, and goes on with its conversation', async () => {
    const { taskId, decision, contextId, atAgent } = known.fleeting;
    await expect.poll(() => getTask(to(known.fleeting), taskId)).toBeUndefined();
    await expect
      .poll(() => api(`/v1/audit/decisions/${decision}`))
      .toMatchObject({ messageErased: true });

    await say(to(known.fleeting), 'as I said', { contextId });
    const [{ body }] = work.neighbours.deliveriesOf('as I said');
    expect(body.params.message.contextId).toBe(atAgent);
    // Or this message would be erased in its turn, at some point in the later tests.
    await api('/v1/erasures', { connection: known.fleeting.id });
  });

  it('takes both bearers of a rotation, until the overlap is ended', async () => {
    const { old, next, taskId } = known.rotatedBearer;
    expect(await fatesOf(old, next)).toEqual(['COMPLETED', 'COMPLETED']);
    expect(textOf(await say(to(next), 'the first', { taskId }))).toBe('echo: the first');
    await act(work.site, old.id, 'rotation');
    expect(await fatesOf(old, next)).toEqual(['connection_revoked', 'connection_revoked']);
  });

  it('gives the partner the offer that was owed, and takes its acceptance', async () => {
    const { old, next, invitation } = known.offer;
    await expect
      .poll(() => work.partner.posts['/pair'].map((body) => JSON.parse(body)))
      .toContainEqual({ type: 'invitation', invitation, sparesBearer: true });
    const { connectionId } = await api('/v1/invitations/complete', { acceptance: next.bearer });
    expect(await show(work.site, old.id)).toMatchObject({ replacedBy: connectionId });
    expect(await fatesOf(old, next)).toEqual(['COMPLETED', 'COMPLETED']);
  });

  it('publishes the old keys beside the new', async () => {
    for (const [path, document] of Object.entries<object>(known.publishedKeys))
      expect(await (await fetch(work.site.publicUrl + path)).json()).toMatchObject(document);
  });

  it("finishes the rotation of an owner's stolen key, with the key that it had made", async () => {
    const { did, stolen } = known.cutOff.ownerKey;
    const rotated = await api('/v1/owners/retail/key/rotate', {});
    expect(rotated).toMatchObject({
      did,
      resumed: true,
      compromised: true,
      terms: [{ connectionId: stolen.id, outcome: 'renewed' }],
    });
    const next = { ...stolen, bearer: await bearerOf(rotated.terms[0].successor) };
    expect(await fatesOf(stolen, next)).toEqual(['connection_revoked', 'COMPLETED']);
  });

  it('finishes the rewrap, and leaves one data key in use', async () => {
    expect(await dataKeysIn(fixture.query)).toHaveLength(2);
    expect(await api('/v1/keys/rewrap', {})).toMatchObject({ rewrap: 'done', resumed: true });
    expect(await dataKeysIn(fixture.query)).toHaveLength(1);
  });

  it('finishes the erasure that had taken only the task', async () => {
    const { task, decision } = known.cutOff.erasure;
    const explained = async () => JSON.stringify(await api(`/v1/audit/decisions/${decision}`));
    expect(await explained()).toContain('forget me');
    expect(await api('/v1/erasures', { task })).toMatchObject({ tasks: 0, inputs: 1 });
    expect(await explained()).not.toContain('forget me');
  });

  it('goes on observing, and counts the calls from before', async () => {
    const { until, taskId } = known.observed;
    const anyone = to({ agent: 'legacy' });
    expect((await api('/v1/observed-agents')).items).toMatchObject([{ until }]);
    expect(textOf(await say(anyone, 'the red one', { taskId }))).toBe('echo: the red one');
    expect(await api('/v1/suggested-agreements')).toMatchObject({
      agreements: [{ calls: 1 }],
      unidentified: [{ agents: ['legacy'], calls: 2 }],
    });
    await api('/v1/agents/legacy/enforce', {});
    expect(stateOf(await say(anyone, 'too late', {}))).toBe('AUTH_REQUIRED');
  });

  it('finishes the archive whose records had yet to be removed', async () => {
    const { file, left, taskId, decision } = known.archive;
    const out = `${work.site.data}/${file}`;
    await cp(`${fixture.folder}/${file}`, out);
    expect(await getTask(to(known.archive), taskId)).toBeDefined();

    const flags = ['--before', '0s', '--with-inputs', '--out', out, '--json'];
    const report = JSON.parse(await work.site.run('audit', 'archive', ...flags));
    expect(report).toMatchObject({ resumed: true, removed: { records: left, kept: 0 } });
    expect(await getTask(to(known.archive), taskId)).toBeUndefined();
    const { body } = await work.site.request(`/v1/audit/decisions/${decision}`);
    expect(body.error.code).toBe('record_archived');
  });

  checkRecord(work, { erased: 3 });
});

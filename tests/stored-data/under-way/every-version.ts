import { writeFile } from 'node:fs/promises';
import { BUS_SERVICES } from '@handfast/contracts';
import { decodeJwt } from 'jose';
import { expect, it } from 'vitest';
import { adminOf } from '../../support/admin.ts';
import { messageOf, rpc, send, stateOf, textOf } from '../../support/rpc.ts';
import type { Work } from './work.ts';

/** The tests of what every version leaves unfinished. They rebuild the tables on the way. */
export function finishCommonWork(work: Work) {
  const { fixture, known, to, now, replyTo } = work;
  const { working, asking, held, queued, hooked, pushed } = known.tasks;
  const pushesOf = ({ task }: any) =>
    work.neighbours.postsTo('/push').filter(({ body }) => body.statusUpdate?.taskId === task.id);
  const lastPushOf = (open: any) => stateOf(pushesOf(open).at(-1)?.body.statusUpdate);

  it('reads back as it was', async () => {
    await fixture.expectViews();
    for (const open of Object.values<any>(known.tasks))
      expect(await now(open)).toMatchObject(open.task);
  });

  it('delivers the push that was owed, with its secrets', async () => {
    await expect.poll(() => lastPushOf(pushed)).toBe('COMPLETED');
    expect(pushesOf(pushed).at(-1)?.headers).toMatchObject({
      authorization: `Bearer ${known.credential}`,
      'x-a2a-notification-token': 'pushed',
    });
  });

  it('gives the partner the notice and the acceptance that were owed', async () => {
    const { revoked, accepted } = known.partner;
    const messages = () => work.partner.posts['/pair'].map((body) => JSON.parse(body));
    await expect.poll(messages).toContainEqual({ type: 'acceptance', acceptance: accepted.bearer });
    await expect
      .poll(() => messages().map(({ notice }) => notice))
      .toContainEqual(expect.objectContaining({ connection_id: revoked.id, state: 'revoked' }));
  });

  it('gives the partner the DIDComm response that was owed, and takes its request once', async () => {
    await expect
      .poll(() => work.partner.posts['/didcomm'].map(decodeJwt))
      .toMatchObject([{ thid: 'thread', body: { text: 'echo: enveloped' } }]);

    const again = await fetch(`${to(known.partner.caller).baseUrl}didcomm`, {
      method: 'POST',
      headers: { 'content-type': 'application/didcomm-signed+json' },
      body: known.partner.envelope,
    });
    expect(await again.json()).toMatchObject({ error: { code: 'replayed_envelope' } });
  });

  it("takes the partner's calls, except on the revoked connection", async () => {
    expect(textOf(await send(to(known.partner.caller), 'hello'))).toBe('echo: hello');
    const refused = await send(to(known.partner.revoked), 'hello');
    expect(refused.metadata.reason).toBe('connection_revoked');
  });

  it('gives the same tables when its logs are replayed, and goes on from rebuilt ones', async () => {
    expect(await fixture.driftedTables()).toEqual([]);
    for (const service of BUS_SERVICES) await work.site.api(`/v1/services/${service}/rebuild`, {});
    await fixture.expectViews();
  });

  it('delivers the held call once it is approved', async () => {
    expect(work.neighbours.deliveriesOf('held')).toEqual([]);
    const { items } = await work.site.api('/v1/approvals?status=pending');
    await work.site.api(`/v1/approvals/${items[0].id}/approve`, {});
    expect(await replyTo(held)).toBe('echo: held');
    expect(work.neighbours.deliveriesOf('held')).toMatchObject([
      { headers: { authorization: `Bearer ${known.credential}` } },
    ]);
  });

  it("takes the answer to the agent's task and context, and pushes the outcome", async () => {
    const message = messageOf('this one', { taskId: asking.task.id });
    await rpc(to(asking), 'SendMessage', { message });
    expect(await replyTo(asking)).toBe('echo: this one');
    expect(work.neighbours.deliveriesOf('this one')[0].body.params.message).toMatchObject(
      known.question,
    );
    await expect.poll(() => lastPushOf(asking)).toBe('COMPLETED');
  });

  it('goes on with each conversation under the id that the agent knows', async () => {
    for (const { bearer, contextId, atAgent } of known.conversations) {
      const message = messageOf(`more in ${atAgent}`, { contextId });
      const { result } = await rpc(work.site.target('billing', bearer), 'SendMessage', { message });
      const [{ body }] = work.neighbours.deliveriesOf(`more in ${atAgent}`);
      expect([result.task.contextId, body.params.message.contextId]).toEqual([contextId, atAgent]);
    }
  });

  it('gives the queued task to a worker', async () => {
    const worker = adminOf(work.site.publicUrl, known.workerKey);
    const [{ turn, request }] = (await worker.api('/worker/poll', {})).assignments;
    expect(request.body.text).toBe('queued');
    await worker.api(`/worker/turns/${turn}`, { text: 'Taken.' });
    expect(await replyTo(queued)).toBe('Taken.');
  });

  it("takes the webhook's callback", async () => {
    const { url, token } = known.callback;
    await adminOf(work.site.publicUrl, token).api(new URL(url).pathname, { text: 'Called back.' });
    expect(await replyTo(hooked)).toBe('Called back.');
    expect(work.neighbours.postsTo('/hook')).toEqual([]);
  });

  it('follows the working task to its end, and does not send it again', async () => {
    work.neighbours.isWorkDone = true;
    expect(await replyTo(working)).toBe('At last.');
    expect(work.neighbours.deliveriesOf('work')).toEqual([]);
  });

  it("answers the peer's question, with the stored credential", async () => {
    const message = messageOf('euros', { taskId: known.peer.taskId });
    const task = await work.site.api('/v1/calls', { from: 'support', to: known.peer.url, message });
    expect(textOf(task)).toBe('echo: euros');
    expect(work.neighbours.deliveriesOf('euros')).toMatchObject([
      { path: '/rates/rpc', headers: { 'x-api-key': known.credential } },
    ]);
  });

  it('leaves the signing to an owner who holds the keys', async () => {
    const { bearer, ownerKey } = known.heldKeys;
    expect(textOf(await send(work.site.target('payroll', bearer), 'hello'))).toBe('echo: hello');

    const propose = ['pair', 'propose', '--agent', 'payroll', '--peer', 'billing', '--json'];
    await expect(work.site.run(...propose)).rejects.toThrow('signature_required');
    await writeFile(`${work.site.data}/owner.pem`, ownerKey, { mode: 0o600 });
    const signed = await work.site.run(...propose, '--key', `${work.site.data}/owner.pem`, '--yes');
    const { invitation } = JSON.parse(signed);
    const accepted = await work.site.api('/v1/invitations/accept', { invitation });
    expect(textOf(await send(work.site.target('payroll', accepted.bearer), 'hi'))).toBe('echo: hi');
  });
}

/** The last tests, since they take the records away. Finishing the work has erased `erased` inputs. */
export function checkRecord({ fixture }: Work, { erased = 0 } = {}) {
  it('has an export that still replays, and a ledger that goes on from it', async () => {
    expect(await fixture.replayExports(erased)).toBeGreaterThan(0);
  });

  it('can be archived, and still makes one history that replays', async () => {
    expect(await fixture.archiveAll()).toMatchObject({ valid: true, differing: 0 });
  });
}

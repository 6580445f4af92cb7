import { writeFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { BUS_SERVICES } from '@handfast/contracts';
import { decodeJwt } from 'jose';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { adminOf } from '../../support/admin.ts';
import { listen } from '../../support/listener.ts';
import { getTask, messageOf, rpc, send, stateOf, textOf } from '../../support/rpc.ts';
import { fixtureOf, FOLDERS } from '../opened.ts';
import { type Site, UNDER_WAY } from '../site.ts';
import { type Neighbours, startNeighbours } from './neighbours.ts';
import { stageOf } from './stage.ts';

/** Serves the documents that the partner served then, and now takes what it is sent. */
async function startPartner(documents: Record<string, string>) {
  const posts: Record<string, string[]> = { '/pair': [], '/didcomm': [] };
  const server = await listen(async (request, response) => {
    const { url = '' } = request;
    posts[url]?.push(await text(request));
    const body = url in posts ? '{"acknowledged":true}' : documents[url];
    response.writeHead(body ? 200 : 404).end(body);
  });
  return { ...server, posts };
}

describe.each(FOLDERS.filter((name) => name.endsWith(UNDER_WAY)))('the work in %s', (name) => {
  const fixture = fixtureOf(name);
  const { known } = fixture;
  const { working, asking, held, queued, hooked, pushed } = known.tasks;
  let site: Site;
  let neighbours: Neighbours;
  let partner: Awaited<ReturnType<typeof startPartner>>;

  const to = ({ agent, bearer }: any) => site.target(agent, bearer);
  const now = (open: any) => getTask(to(open), open.task.id);
  async function replyTo(open: any) {
    await expect.poll(async () => stateOf(await now(open))).toBe('COMPLETED');
    return textOf(await now(open));
  }
  const pushesOf = ({ task }: any) =>
    neighbours.postsTo('/push').filter(({ body }) => body.statusUpdate?.taskId === task.id);
  const lastPushOf = (open: any) => stateOf(pushesOf(open).at(-1)?.body.statusUpdate);

  beforeAll(async () => {
    neighbours = await startNeighbours({ pushStatus: 200 });
    partner = await startPartner(known.partner.documents);
    site = await fixture.open(
      stageOf(known.time, { neighbours: neighbours.url, partner: partner.url }),
    );
  });
  afterAll(async () => {
    await fixture.close();
    await Promise.all([neighbours?.stop(), partner?.stop()]);
  });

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
    const messages = () => partner.posts['/pair'].map((body) => JSON.parse(body));
    await expect.poll(messages).toContainEqual({ type: 'acceptance', acceptance: accepted.bearer });
    await expect
      .poll(() => messages().map(({ notice }) => notice))
      .toContainEqual(expect.objectContaining({ connection_id: revoked.id, state: 'revoked' }));
  });

  it('gives the partner the DIDComm response that was owed, and takes its request once', async () => {
    await expect
      .poll(() => partner.posts['/didcomm'].map(decodeJwt))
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
    for (const service of BUS_SERVICES) await site.api(`/v1/services/${service}/rebuild`, {});
    await fixture.expectViews();
  });

  it('delivers the held call once it is approved', async () => {
    expect(neighbours.deliveriesOf('held')).toEqual([]);
    const { items } = await site.api('/v1/approvals?status=pending');
    await site.api(`/v1/approvals/${items[0].id}/approve`, {});
    expect(await replyTo(held)).toBe('echo: held');
    expect(neighbours.deliveriesOf('held')).toMatchObject([
      { headers: { authorization: `Bearer ${known.credential}` } },
    ]);
  });

  it("takes the answer to the agent's task and context, and pushes the outcome", async () => {
    const message = messageOf('this one', { taskId: asking.task.id });
    await rpc(to(asking), 'SendMessage', { message });
    expect(await replyTo(asking)).toBe('echo: this one');
    expect(neighbours.deliveriesOf('this one')[0].body.params.message).toMatchObject(
      known.question,
    );
    await expect.poll(() => lastPushOf(asking)).toBe('COMPLETED');
  });

  it('goes on with each conversation under the id that the agent knows', async () => {
    for (const { bearer, contextId, atAgent } of known.conversations) {
      const message = messageOf(`more in ${atAgent}`, { contextId });
      const { result } = await rpc(site.target('billing', bearer), 'SendMessage', { message });
      const [{ body }] = neighbours.deliveriesOf(`more in ${atAgent}`);
      expect([result.task.contextId, body.params.message.contextId]).toEqual([contextId, atAgent]);
    }
  });

  it('gives the queued task to a worker', async () => {
    const worker = adminOf(site.publicUrl, known.workerKey);
    const [{ turn, request }] = (await worker.api('/worker/poll', {})).assignments;
    expect(request.body.text).toBe('queued');
    await worker.api(`/worker/turns/${turn}`, { text: 'Taken.' });
    expect(await replyTo(queued)).toBe('Taken.');
  });

  it("takes the webhook's callback", async () => {
    const { url, token } = known.callback;
    await adminOf(site.publicUrl, token).api(new URL(url).pathname, { text: 'Called back.' });
    expect(await replyTo(hooked)).toBe('Called back.');
    expect(neighbours.postsTo('/hook')).toEqual([]);
  });

  it('follows the working task to its end, and does not send it again', async () => {
    neighbours.isWorkDone = true;
    expect(await replyTo(working)).toBe('At last.');
    expect(neighbours.deliveriesOf('work')).toEqual([]);
  });

  it("answers the peer's question, with the stored credential", async () => {
    const message = messageOf('euros', { taskId: known.peer.taskId });
    const task = await site.api('/v1/calls', { from: 'support', to: known.peer.url, message });
    expect(textOf(task)).toBe('echo: euros');
    expect(neighbours.deliveriesOf('euros')).toMatchObject([
      { path: '/rates/rpc', headers: { 'x-api-key': known.credential } },
    ]);
  });

  it('leaves the signing to an owner who holds the keys', async () => {
    const { bearer, ownerKey } = known.heldKeys;
    expect(textOf(await send(site.target('payroll', bearer), 'hello'))).toBe('echo: hello');

    const propose = ['pair', 'propose', '--agent', 'payroll', '--peer', 'billing', '--json'];
    await expect(site.run(...propose)).rejects.toThrow('signature_required');
    await writeFile(`${site.data}/owner.pem`, ownerKey, { mode: 0o600 });
    const signed = await site.run(...propose, '--key', `${site.data}/owner.pem`, '--yes');
    const { invitation } = JSON.parse(signed);
    const accepted = await site.api('/v1/invitations/accept', { invitation });
    expect(textOf(await send(site.target('payroll', accepted.bearer), 'hi'))).toBe('echo: hi');
  });

  it('has an export that still replays, and a ledger that goes on from it', async () => {
    expect(await fixture.replayExports()).toBeGreaterThan(0);
  });

  it('can be archived, and still makes one history that replays', async () => {
    expect(await fixture.archiveAll()).toMatchObject({ valid: true, differing: 0 });
  });
});

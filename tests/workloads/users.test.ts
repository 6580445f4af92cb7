import { ARP_EXTENSION_URI } from '@handfast/arp';
import { verifyStatement } from '@handfast/sdk';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startReceiver } from '../a2a/receiver.ts';
import { adminOf, type Pairing, uniqueName } from '../support/admin.ts';
import { eventually } from '../support/eventually.ts';
import { exportOf } from '../support/evidence.ts';
import { getTask, messageOf, rpc, send, stateOf, type Target, textOf } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { type SharedGateway, sharedGateway } from '../support/shared-gateway.ts';
import { type Issuer, startIssuer } from './issuer.ts';
import { pushesOwedFor } from './pushes.ts';

const [STAFF, CORP] = [uniqueName('staff'), uniqueName('corp')];
const BOARD_ONLY = `permit (principal, action, resource) when {
  principal has user && principal.user.issuer == "${STAFF}" && principal.user.groups.contains("board")
};`;

let gateway: SharedGateway;
let agent: SdkAgent;
let provider: Issuer;

beforeAll(async () => {
  [gateway, agent, provider] = await Promise.all([sharedGateway(), startSdkAgent(), startIssuer()]);
  const issuer = provider.url;
  await gateway.api(`/v1/issuers/${STAFF}`, { issuer, audience: 'agents', for: 'users' });
  await gateway.api(`/v1/issuers/${CORP}`, { issuer, audience: CORP });
});
afterAll(() => Promise.all([agent.stop(), provider.stop()]));

/** The provider takes what follows `+` in an account's name for its groups. */
async function personOf(groups = '') {
  const sub = uniqueName('person') + groups;
  return { sub, user: await provider.signIn(sub) };
}

const sendWith = async (target: Target, message: object) =>
  (await rpc(target, 'SendMessage', { message })).result.task;

describe("an end user's token", () => {
  let pairing: Pairing;
  let ceo: Awaited<ReturnType<typeof personOf>>;
  let clerk: typeof ceo;
  beforeAll(async () => {
    pairing = await gateway.pair(agent.url, { policy: BOARD_ONLY });
    [ceo, clerk] = [await personOf('+board'), await personOf()];
  });

  it("is what a rule goes by, and a caller's own word is not", async () => {
    expect(stateOf(await send({ ...pairing, user: ceo.user }, 'yes'))).toBe('COMPLETED');
    expect(stateOf(await send({ ...pairing, user: `Bearer ${ceo.user}` }, 'yes'))).toBe(
      'COMPLETED',
    );
    expect(stateOf(await send({ ...pairing, user: clerk.user }, 'no'))).toBe('REJECTED');
    const context = { user: { sub: ceo.sub, issuer: STAFF, groups: ['board'] } };
    const metadata = { [ARP_EXTENSION_URI]: { action: 'relay_to_principal', context } };
    expect(stateOf(await sendWith(pairing, messageOf('no', { metadata })))).toBe('REJECTED');
    expect(agent.texts()).not.toContain('no');
  });

  it("refuses the call if it is bad, or a workload's, and is no workload's itself", async () => {
    const open = await gateway.pair(agent.url);
    const { id } = await send(open, 'without a user');
    const desk = await provider.tokenOf('desk', CORP);
    const altered = [...ceo.user.split('.').slice(0, 2), clerk.user.split('.')[2]].join('.');
    for (const user of ['', 'ceo', altered, desk]) {
      expect(textOf(await send({ ...open, user }, 'no'))).toContain('(user_token_invalid)');
      expect((await rpc({ ...open, user }, 'GetTask', { id })).status).toBe(401);
    }

    for (const subject of ['desk', ceo.sub])
      await gateway.api(`/v1/agents/${open.caller}/identities`, { issuer: CORP, subject });
    const asWorkload = await send({ ...open, bearer: ceo.user }, 'no');
    expect(textOf(asWorkload)).toContain('(workload_token_invalid)');
    expect(stateOf(await send({ ...open, bearer: desk, user: ceo.user }, 'both'))).toBe(
      'COMPLETED',
    );
    expect(agent.texts()).not.toContain('no');
  });

  it('is named to the runtime in a statement of its own, and never passed on', async () => {
    const open = await gateway.pair(agent.url);
    const { did } = await gateway.api(`/v1/agents/${open.callee}`);
    // The very same message, which for another user is no repeat.
    const message = messageOf('who am I?');
    for (const user of [ceo.user, clerk.user, undefined, ceo.user])
      await sendWith({ ...open, user }, message);

    const verdicts = agent.requests
      .filter(({ body }) => body.params?.message?.messageId === message.messageId)
      .map(({ headers }) =>
        verifyStatement(headers as any, { gateway: gateway.publicUrl, agent: did }),
      );
    expect((await Promise.all(verdicts)).map(({ ok, user }: any) => ok && user)).toEqual([
      { sub: ceo.sub, iss: provider.url, issuer: STAFF },
      { sub: clerk.sub, iss: provider.url, issuer: STAFF },
      undefined,
    ]);
    expect(JSON.stringify(agent.requests)).not.toContain(ceo.user.split('.')[2]);
  });

  it("reaches no other user's task", async () => {
    const open = await gateway.pair(agent.url);
    const [asCeo, asClerk] = [ceo, clerk].map(({ user }) => ({ ...open, user }));
    const [question, nobodys] = [await send(asCeo, 'ask'), await send(open, 'ask')];
    const { id } = question;
    const answer = { message: messageOf('not mine', { taskId: id }) };
    for (const [method, params] of [
      ['GetTask', { id }],
      ['CancelTask', { id }],
      ['SubscribeToTask', { id }],
      ['ListTaskPushNotificationConfigs', { taskId: id }],
      ['SendMessage', answer],
    ] as const)
      expect((await rpc(asClerk, method, params)).error?.code).toBe(-32001);
    const listedTo = async (target: Target) => {
      const { tasks, totalSize } = (await rpc(target, 'ListTasks', {})).result;
      return [totalSize, ...tasks.map((task: any) => task.id)];
    };
    expect(await listedTo(asClerk)).toEqual([1, nobodys.id]);
    for (const target of [asCeo, open]) expect(await listedTo(target)).toEqual([2, nobodys.id, id]);

    await sendWith(asClerk, messageOf('mine now', { taskId: nobodys.id }));
    expect(await listedTo(asCeo)).toEqual([1, id]);
    expect(await getTask(asCeo, nobodys.id)).toBeUndefined();
    expect(stateOf(await sendWith(asCeo, messageOf('mine', { taskId: id })))).toBe('COMPLETED');
  });

  it('refuses an actor chain that begins with someone else', async () => {
    const from = (sub: string) => {
      const actorChain = { origin: { sub }, actors: [{ sub: pairing.caller }] };
      return sendWith({ ...pairing, user: ceo.user }, messageOf(sub, { metadata: { actorChain } }));
    };
    expect(stateOf(await from(ceo.sub))).toBe('COMPLETED');
    expect(textOf(await from(clerk.sub))).toContain('actor_chain_other_user');
  });

  it('leaves decisions that replay offline, and that a draft can be tried on', async () => {
    const exported = await exportOf(gateway, '--connection', pairing.connectionId);
    expect(await exported.replay()).toMatchObject({ status: 0, reproduced: 6, differing: 0 });
    const source = `forbid (principal, action, resource) when { principal has user && principal.user.sub == "${ceo.sub}" };`;
    const draft = { kind: 'guardrail', source, connection: pairing.connectionId };
    expect(await gateway.api('/v1/policies/diff', draft)).toMatchObject({ newlyDenied: 3 });
  });
});

describe('a person', () => {
  /** The tables, of any service, in which the text is stored. */
  async function tablesWith(text: string) {
    const db = await gateway.session();
    try {
      const { rows } = await db.query(
        `select format('%I.%I', schemaname, tablename) as name from pg_tables
         where schemaname not in ('pg_catalog', 'information_schema') order by 1`,
      );
      const found = [];
      for (const { name } of rows) {
        const query = `select from ${name} as row where strpos(row::text, $1) > 0 limit 1`;
        if ((await db.query(query, [text])).rowCount) found.push(name);
      }
      return found;
    } finally {
      await db.end();
    }
  }

  it('is found, and erased everywhere, with every proof still valid', async () => {
    const [ada, bob] = [await personOf('+board'), await personOf('+board')];
    const policy = `${BOARD_ONLY} forbid (principal, action, resource) when { context.call.text like "deny*" };`;
    const [first, second] = [
      await gateway.pair(agent.url, { policy }),
      await gateway.pair(agent.url),
    ];
    const secret = uniqueName('secret');
    const asAda = (pairing: Pairing) => ({ ...pairing, user: ada.user });
    const question = await send(second, 'ask');
    const tasks = [
      [first, await send(asAda(first), secret)],
      [first, await send(asAda(first), `deny ${secret}`)],
      [second, await send(asAda(second), `hold ${secret}`, { returnImmediately: true })],
      [second, await sendWith(asAda(second), messageOf(secret, { taskId: question.id }))],
    ] as const;

    const his = await send({ ...first, user: bob.user }, 'his own');

    const { items } = await gateway.json('audit', 'list', '--user', ada.sub);
    expect(items.map(({ data }: any) => data.taskId).reverse()).toEqual(
      tasks.map(([, { id }]) => id),
    );
    expect((await gateway.run('audit', 'explain', items[0].id)).stdout).toContain(
      `${ada.sub} of ${STAFF}`,
    );
    const { key } = await gateway.api('/v1/api-keys', { role: 'owner', owner: 'nobody' });
    const search = `/v1/audit/records?user=${encodeURIComponent(ada.sub)}`;
    expect((await adminOf(gateway.adminUrl, key).api(search)).items).toEqual([]);
    expect(await tablesWith(ada.sub)).toEqual(['policy.contents', 'tasks.contents']);

    const erased = await gateway.json('audit', 'erase', '--user', ada.sub, '--yes');

    expect(erased).toMatchObject({ tasks: 4, inputs: 4 });
    expect([await tablesWith(ada.sub), await tablesWith(secret)]).toEqual([[], []]);
    for (const [pairing, { id }] of tasks) expect(await getTask(pairing, id)).toBeUndefined();
    expect(stateOf(await getTask(first, his.id))).toBe('COMPLETED');
    expect(await gateway.records({ user: bob.sub })).toHaveLength(1);
    const exported = await exportOf(gateway, '--connection', first.connectionId);
    expect(await exported.replay()).toMatchObject({ status: 0, erased: 2, reproduced: 1 });
  });

  it('keeps a long task from other users, and is erased from its fold', async () => {
    const [ada, bob, pairing] = [await personOf(), await personOf(), await gateway.pair(agent.url)];
    const [asAda, asBob] = [ada, bob].map(({ user }) => ({ ...pairing, user }));
    const secret = uniqueName('secret');
    const { id: taskId } = await send(asAda, 'ask');
    for (let turn = 0; turn < 25; turn += 1)
      await sendWith(asAda, messageOf('ask', { taskId, metadata: { secret } }));
    await eventually(() => tablesWith(secret)).toContain('tasks.folds');
    expect(stateOf(await getTask(asAda, taskId))).toBe('INPUT_REQUIRED');
    expect(await getTask(asBob, taskId)).toBeUndefined();

    await gateway.api('/v1/erasures', { user: ada.sub });
    expect([await tablesWith(ada.sub), await tablesWith(secret)]).toEqual([[], []]);
  });

  it('is spared by a legal hold until it is released', async () => {
    const [ada, pairing] = [await personOf(), await gateway.pair(agent.url)];
    await send({ ...pairing, user: ada.user }, 'evidence');
    const hold = await gateway.api('/v1/legal-holds', {
      connection: pairing.connectionId,
      reason: 'Case',
    });
    const erase = () => gateway.api('/v1/erasures', { user: ada.sub });
    expect(await erase()).toEqual({
      tasks: 0,
      inputs: 0,
      held: expect.arrayContaining([pairing.connectionId]),
    });
    await gateway.api(`/v1/legal-holds/${hold.id}/release`, {});
    expect(await erase()).toMatchObject({ tasks: 1, inputs: 1 });
  });

  it("is erased from a task that has outlived its decision's inputs", async () => {
    const [ada, pairing] = [await personOf(), await gateway.pair(agent.url)];
    await send({ ...pairing, user: ada.user }, 'ask');
    // Age erases the inputs, and spares a task that is still open.
    const before = new Date(Date.now() + 1).toISOString();
    await gateway.api('/v1/erasures', { connection: pairing.connectionId, before });
    expect(await tablesWith(ada.sub)).toEqual(['tasks.contents']);
    expect(await gateway.api('/v1/erasures', { user: ada.sub })).toMatchObject({
      tasks: 1,
      inputs: 0,
    });
    expect(await tablesWith(ada.sub)).toEqual([]);
  });

  it('has no work left running once their issuer is removed', async () => {
    const [{ user }, pairing] = [await personOf(), await gateway.pair(agent.url)];
    const now = { returnImmediately: true };
    const [theirs, other] = [
      await send({ ...pairing, user }, 'hold theirs', now),
      await send(pairing, 'hold other', now),
    ];
    // Two callers wait on one bearer, and only the later has a user.
    const waits = [send(pairing, 'hold waiting')];
    await eventually(() => agent.texts()).toContain('hold waiting');
    waits.push(send({ ...pairing, user }, 'hold their wait'));
    await eventually(() => agent.texts()).toContain('hold their wait');
    const receiver = await startReceiver();
    onTestFinished(() => receiver.stop());
    for (const [token, target] of Object.entries({ theirs: { ...pairing, user }, own: pairing })) {
      const config = { taskId: other.id, url: receiver.url, token };
      await rpc(target, 'CreateTaskPushNotificationConfig', config);
    }

    await gateway.api(`/v1/issuers/${STAFF}/remove`, {});

    expect(stateOf(await send({ ...pairing, user }, 'no'))).toBe('AUTH_REQUIRED');
    await eventually(async () => stateOf(await getTask(pairing, theirs.id))).toBe('CANCELED');
    expect(stateOf(await getTask(pairing, other.id))).toBe('WORKING');
    agent.release('hold other');
    agent.release('hold waiting');
    expect((await Promise.all(waits)).map(stateOf)).toEqual([
      'COMPLETED',
      expect.stringMatching(/CANCELED|AUTH_REQUIRED/),
    ]);
    await eventually(() => pushesOwedFor(gateway, other.id)).toBe(0);
    const tokens = receiver.posts.map(({ headers }) => headers['x-a2a-notification-token']);
    expect(new Set(tokens)).toEqual(new Set(['own']));
  });
});

import { afterAll, beforeAll, expect, it } from 'vitest';
import { message, startRoughAgent, task } from '../runtimes/rough-agent.ts';
import { type Deployment, startDeployment } from '../support/deployment.ts';
import { eventually } from '../support/eventually.ts';
import { messageOf, rpc, send, stateOf } from '../support/rpc.ts';

let site: Deployment;
let agent, owner, rival, limited, held, first;

const say = async (target, text: string, contextId?: string) =>
  (await rpc(target, 'SendMessage', { message: messageOf(text, { contextId }) })).result.task;
const count = async (table: string) => (await site.sql(`select from ${table}`)).length;
const age = (table: string, column: string, by: string, where = 'true') =>
  site.sql(`set session_replication_role = replica;
    update ${table} set ${column} = ${column} - interval '${by}' where ${where}`);
const ageContexts = (by: string) =>
  Promise.all(['contexts', 'context_aliases'].map((table) => age(`tasks.${table}`, 'used_at', by)));

/** Lives through a history, ages it, and starts again, since each sweep begins at the start. */
beforeAll(async () => {
  let issued = 0;
  [site, agent] = await Promise.all([
    // An aged event would pass for one that has long gone unsealed.
    startDeployment({ HANDFAST_MAX_SEALING_LAG: 'off' }),
    startRoughAgent(({ params, text, answer }) => {
      const { contextId = `issued-${++issued}` } = params.message;
      answer(
        text === 'ask'
          ? task('input-required', 'What?', { contextId })
          : message('Hi', { contextId }),
      );
    }),
  ]);
  const before = await site.serve(['all']);
  await site.ready();
  owner = await site.pair(agent.url);
  rival = await site.connect(owner.callee);
  const obligations = [{ type: 'rate_limit', params: { max: 2, window: 'day' } }];
  limited = await site.connect(owner.callee, { obligations });
  held = await site.connect(owner.callee);

  first = await say(owner, 'hello');
  await say(owner, 'hello');
  for (const id of ['idle', 'busy', 'shared']) await say(owner, 'hello', id);
  await say(owner, 'ask', 'open');
  await ageContexts('300 days');
  await say(owner, 'hello', first.contextId);
  await say(owner, 'hello', 'busy');
  await say(rival, 'hello', 'shared');
  await ageContexts('100 days');

  const spends = `data ->> 'spent' is not null`;
  for (let day = 0; day < 2; day += 1) {
    for (const text of ['one', 'two']) await say(limited, text, 'quota');
    await Promise.all([
      age('policy.usage', 'time', '2 days'),
      age('policy.events', 'time', '2 days', spends),
    ]);
  }
  await say(limited, 'today', 'quota');
  held.task = await say(held, 'disputed', 'quota');
  await site.api('/v1/legal-holds', { connection: held.connectionId, reason: 'Case' });

  await before.end('SIGTERM');
  await site.serve(['all'], { HANDFAST_INPUT_RETENTION: '1s' });
  await site.ready();
}, 240_000);
afterAll(() => Promise.all([site.stop(), agent.stop()]));

it('forgets only the contexts that nobody has used, which are then free', async () => {
  await eventually(() => count('tasks.contexts')).toBe(5);
  expect(await count('tasks.context_aliases')).toBe(1);

  const from = agent.contextIds().length;
  await say(owner, 'hello', first.contextId);
  for (const id of ['idle', 'busy', 'shared', 'open', 'issued-1']) await say(rival, 'hello', id);
  const renamed = expect.stringMatching(/^[0-9a-f-]{36}$/);
  expect(agent.contextIds().slice(from)).toEqual([
    'issued-1',
    'idle',
    renamed,
    renamed,
    renamed,
    renamed,
  ]);
});

it('prunes use that no window reaches, and changes no count', async () => {
  await eventually(() => count('policy.usage')).toBe(2);
  expect(stateOf(await send(limited, 'second'))).toBe('COMPLETED');
  expect((await send(limited, 'third')).metadata.reason).toBe('rate_limited');
  expect(await site.run('rebuild', 'policy', '--check')).toMatchObject({ status: 0 });
});

it('erases old inputs once it is told to, sparing what is held', async () => {
  const inputsOf = async ({ metadata }) =>
    (await site.api(`/v1/audit/decisions/${metadata.record_id}`)).inputs;
  const latest = await send(owner, 'latest');
  await eventually(() => inputsOf(latest)).toBeNull();
  expect(await inputsOf(first)).toBeNull();
  expect((await inputsOf(held.task)).call.content.text).toBe('disputed');
});

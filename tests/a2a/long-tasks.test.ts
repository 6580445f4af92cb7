import { afterAll, beforeAll, expect, it } from 'vitest';
import { getTask, messageOf, rpc, stateOf } from '../support/rpc.ts';
import { sharedGateway } from '../support/shared-gateway.ts';
import { startScriptedAgent } from './scripted-agent.ts';
import { openStream } from './sse.ts';

let gateway, agent, database;
beforeAll(async () => {
  [gateway, agent] = await Promise.all([sharedGateway(), startScriptedAgent()]);
  database = await gateway.session();
});
afterAll(() => Promise.all([database.end(), agent.stop()]));

const foldsOf = async (id) =>
  (await database.query('select version from tasks.folds where id = $1', [id])).rows;

it.each([10, 300_000])(
  'shows a long task with %i bytes of output from its fold, just as from its events',
  async (size) => {
    const pairing = await gateway.pair(agent.url);
    const message = messageOf(`steps 60 ${size}`);
    const stream = await openStream(pairing, 'SendStreamingMessage', { message });
    const { id } = (await stream.first()).task;
    await stream.read();
    const read = (historyLength, caller = pairing) => rpc(caller, 'GetTask', { id, historyLength });
    const listed = async (query) => (await rpc(pairing, 'ListTasks', query)).result.tasks;
    async function expectAlike(state) {
      const whole = await getTask(pairing, id);
      expect([stateOf(whole), whole.history.length > 60]).toEqual([state, true]);
      for (const length of [1, 20, 21])
        expect((await read(length)).result).toEqual({
          ...whole,
          history: whole.history.slice(-length),
        });
      const bare = { ...whole, history: undefined };
      expect(await listed({ historyLength: 0, includeArtifacts: true })).toEqual([bare]);
      expect(await listed({ historyLength: 0 })).toEqual([{ ...bare, artifacts: undefined }]);
    }

    await expect.poll(() => foldsOf(id)).toHaveLength(1);
    await expectAlike('INPUT_REQUIRED');
    expect((await read(0, await gateway.connect(pairing.callee))).error.code).toBe(-32001);
    await database.query(
      `update tasks.folds set head = replace(head, 'Go on?', 'Folded.') where id = $1`,
      [id],
    );
    expect((await read(0)).result.status.message.parts).toEqual([{ text: 'Folded.' }]);

    await rpc(pairing, 'SendMessage', { message: messageOf('chunks', { taskId: id }) });
    await expectAlike('COMPLETED');
    await database.query('delete from tasks.folds where id = $1', [id]);
    await read(0);
    await expect.poll(() => foldsOf(id)).toHaveLength(1);

    await gateway.api('/v1/erasures', { task: id });
    expect([await foldsOf(id), (await read(0)).error.code]).toEqual([[], -32001]);
  },
);

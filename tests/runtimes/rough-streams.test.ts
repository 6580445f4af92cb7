import { afterAll, beforeAll, describe, it } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { getTask, messageOf, post, requestOf, rpc, send, stateOf, textOf } from '../support/rpc.ts';
import { type SharedGateway, sharedGateway } from '../support/shared-gateway.ts';
import { chunk, type Exchange, message, startRoughAgent, status, task } from './rough-agent.ts';
import { NOW, reaches, sendStreaming } from './support.ts';

let gateway: SharedGateway;
const servers: { stop(): Promise<void> }[] = [];

beforeAll(async () => {
  gateway = await sharedGateway();
});
afterAll(() => Promise.all(servers.map((server) => server.stop())));

const NOT_FOUND = { code: -32001, message: 'No such task.' };
const REDACTING = {
  obligations: [
    { type: 'redact_regex', params: { pattern: '\\d{4}', replacement: '####' } },
    { type: 'redact_fields', params: { fields: ['stack'] } },
  ],
};

/** Each method's part in the exchange. Any other finds no task. */
async function scene(script: Record<string, (exchange: Exchange) => unknown>, grant?: object) {
  const agent = await startRoughAgent((exchange) =>
    script[exchange.method] ? script[exchange.method]!(exchange) : exchange.refuse(NOT_FOUND),
  );
  servers.push(agent);
  const pairing = await gateway.pair(agent.url, grant);
  const latest = async () => {
    const [listed] = (await rpc(pairing, 'ListTasks', {})).result.tasks;
    return listed && getTask(pairing, listed.id);
  };
  async function stream() {
    const raw = await (await sendStreaming(pairing, 'Hello')).text();
    return { raw, task: await latest() };
  }
  return { agent, pairing, latest, stream };
}

const replyOf = (done: any) =>
  done?.artifacts.flatMap(({ parts }: any) => parts.map(({ text }: any) => text)).join('');
const outcomeOf = (done: any) => [stateOf(done), replyOf(done)];

describe.concurrent('a reply that is streamed as messages', () => {
  it('reaches the caller as it comes, whole and once', async ({ expect }) => {
    const { agent, latest, stream } = await scene({
      'message/stream': ({ emit }) => emit(message('The order '), message(''), message('left ')),
    });
    const streamed = stream();
    await eventually(async () => outcomeOf(await latest())).toEqual(['WORKING', 'The order left ']);
    agent.sends()[0]!.end(message('today.'));

    const { raw, task: done } = await streamed;
    expect([stateOf(done), textOf(done)]).toEqual(['COMPLETED', 'The order left today.']);
    expect(raw.match(/The order|left|today/g)).toEqual(['The order', 'left', 'today']);
  });

  it("does not begin with the caller's own words, which the agent has echoed", async ({
    expect,
  }) => {
    const { stream } = await scene({
      'message/stream': ({ params, end }) => end(params.message, message('Good '), message('day.')),
    });
    expect(outcomeOf((await stream()).task)).toEqual(['COMPLETED', 'Good day.']);
  });

  it('is not called complete if the connection breaks', async ({ expect }) => {
    const { agent, latest, stream } = await scene({
      'message/stream': ({ emit }) => emit(message('The '), message('order')),
    });
    const streamed = stream();
    await eventually(async () => replyOf(await latest())).toBe('The order');
    agent.sends()[0]!.breakOff();
    expect((await streamed).task.metadata.reason).toBe('outcome_unknown');
  });

  it.for([
    ['no task', [], []],
    ['a task', [task('working')], [status('completed')]],
  ] as const)('is redacted across its messages, in %s', async ([, before, after], { expect }) => {
    const said = [message('PIN 73'), message('91.')];
    const { stream } = await scene(
      { 'message/stream': ({ end }) => end(...before, ...said, ...after) },
      REDACTING,
    );
    const { raw, task: done } = await stream();
    expect(outcomeOf(done)).toEqual(['COMPLETED', 'PIN ####.']);
    expect(raw + JSON.stringify(done)).not.toContain('PIN 73');
  });
});

describe.concurrent('a message that closes the stream of a task', () => {
  const closing = ({ end }: Exchange) => end(task('working'), message('Looking it up.'));

  it('loses no result that follows', async ({ expect }) => {
    const polled = [task('working'), task('completed', 'The balance is 40.')];
    const { stream } = await scene({
      'message/stream': closing,
      'tasks/get': ({ answer }) => answer(polled.shift()!),
    });
    const { raw, task: done } = await stream();
    expect([stateOf(done), textOf(done)]).toEqual(['COMPLETED', 'The balance is 40.']);
    expect(raw).toContain('Looking it up.');
  });

  it('is not taken for the result because a poll fails', async ({ expect }) => {
    let polls = 0;
    const { stream } = await scene({
      'message/stream': closing,
      'tasks/get': ({ answer, refuse }) =>
        polls++ === 0
          ? refuse({ code: -32603, message: 'Busy.' })
          : answer(task('completed', '40')),
    });
    expect(outcomeOf((await stream()).task)).toEqual(['COMPLETED', '40']);
  });

  it.for([
    ['has forgotten the task', {}],
    [
      'says no more to a subscriber',
      {
        'tasks/resubscribe': ({ emit }: Exchange) => emit(task('working')),
        'tasks/get': ({ answer }: Exchange) => answer(task('working')),
      },
    ],
    [
      'leaves the task as it is',
      { 'tasks/get': ({ answer }: Exchange) => answer(task('working')) },
    ],
  ] as const)('is the reply if the agent %s', async ([, script], { expect }) => {
    const { stream } = await scene({ 'message/stream': closing, ...script });
    expect(outcomeOf((await stream()).task)).toEqual(['COMPLETED', 'Looking it up.']);
  });
});

describe.concurrent('an agent', () => {
  it('has its empty chunks kept from strict clients, and its late ones taken', async ({
    expect,
  }) => {
    const append = { append: true };
    const { stream } = await scene({
      'message/stream': ({ end }) =>
        end(
          task('working', '', { artifacts: [{ artifactId: 'a', parts: [] }] }),
          {},
          chunk('Eleven ', append),
          status('completed', { final: false }),
          chunk('hundred.', append),
          chunk('', { lastChunk: true }),
        ),
    });
    const { raw, task: done } = await stream();
    expect(outcomeOf(done)).toEqual(['COMPLETED', 'Eleven hundred.']);
    expect(raw).toContain('"lastChunk":true');
    expect(raw + JSON.stringify(done)).not.toContain('"parts":[]');
  });

  it.for([
    ['sends no headers', () => {}],
    ['sends no snapshot', ({ emit }: Exchange) => emit()],
    ['sends only a snapshot', ({ emit }: Exchange) => emit(task('working'))],
  ] as const)('is polled if its subscription %s', async ([, subscribe], { expect }) => {
    const { pairing } = await scene({
      'message/send': ({ answer }) => answer(task('submitted')),
      'tasks/resubscribe': subscribe,
      'tasks/get': ({ answer }) => answer(task('completed', 'Done.')),
    });
    expect(outcomeOf(await send(pairing, 'Hello'))).toEqual(['COMPLETED', 'Done.']);
  });

  it('has no chunk doubled by a poll of its silent stream', async ({ expect }) => {
    const { agent, stream } = await scene({
      'message/stream': ({ emit }) => emit(task('working'), chunk('One ')),
      'tasks/get'({ answer }) {
        answer(task('working', 'One two'));
        agent.sends()[0]!.end(chunk('two', { append: true }), status('completed'));
      },
    });
    expect(outcomeOf((await stream()).task)).toEqual(['COMPLETED', 'One two']);
  });

  it('is not waited for if it keeps the stream open after its question', async ({ expect }) => {
    const { stream } = await scene({
      'message/stream': ({ emit }) => emit(task('working'), status('input-required')),
    });
    expect(stateOf((await stream()).task)).toBe('INPUT_REQUIRED');
  });

  it("closes its caller's stream with its own, to wait for a sign-in", async ({ expect }) => {
    const { pairing, stream } = await scene({
      'message/stream': ({ end }) => end(task('working'), status('auth-required', { final: true })),
      'tasks/get': ({ answer }) => answer(task('auth-required')),
      'message/send': ({ answer }) => answer(task('completed', 'Signed in.')),
    });
    const { raw, task: asked } = await stream();
    expect(raw.match(/AUTH_REQUIRED/g)).toHaveLength(1);

    const code = messageOf('The code is 40.', { taskId: asked.id });
    const { result } = await rpc(pairing, 'SendMessage', { message: code });
    expect(outcomeOf(result.task)).toEqual(['COMPLETED', 'Signed in.']);
  });

  it('that does not stream, whatever its card says, gets a plain send', async ({ expect }) => {
    const { stream } = await scene({
      'message/stream': ({ refuse }) => refuse({ code: -32601, message: 'No such method.' }),
      'message/send': ({ answer }) => answer(task('completed', 'Done.')),
    });
    expect(outcomeOf((await stream()).task)).toEqual(['COMPLETED', 'Done.']);
  });

  it("gets a follow-up that has Protobuf's names, and may answer in a new task", async ({
    expect,
  }) => {
    const artifacts = [{ artifactId: 'b', parts: [{ kind: 'text', text: 'Booked.' }] }];
    const { agent, pairing } = await scene({
      'message/send': ({ answer }) => answer(task('input-required', 'For how many?')),
      'message/stream': ({ end }) => end(status('working', { taskId: 'second' })),
      'tasks/get': ({ params: { id }, answer, refuse }) =>
        id === 'second' ? answer(task('completed', '', { id, artifacts })) : refuse(NOT_FOUND),
    });
    const { id } = await send(pairing, 'Book a table.');
    const configuration = { return_immediately: NOW.returnImmediately };
    await rpc(pairing, 'SendMessage', {
      message: messageOf('Four.', { task_id: id }),
      configuration,
    });

    expect(textOf(await reaches(pairing, id, 'COMPLETED'))).toBe('Booked.');
    expect(agent.sends()[1]!.params.message.taskId).toBe('t');
  });
});

describe.concurrent("an agent's error", () => {
  const data = { field: 'budget', hint: 'Use PIN 7391', stack: 'at /srv/agent' };
  const script = {
    'message/send': ({ refuse }: Exchange) => refuse({ code: -32602, message: 'Too low.', data }),
  };

  it('keeps its data, in either version', async ({ expect }) => {
    const { pairing } = await scene(script);
    const text = 'The agent answered with error -32602: Too low.';
    expect((await send(pairing, 'Buy')).status.message.parts).toEqual([{ text }, { data }]);

    const legacy = messageOf('', { role: 'user', parts: [{ kind: 'text', text: 'Buy' }] });
    const { result } = await post(pairing, requestOf('message/send', { message: legacy }), {});
    expect(result.status.message.parts[1]).toEqual({ kind: 'data', data });
  });

  it('has its data put through the obligations', async ({ expect }) => {
    const { pairing } = await scene(script, REDACTING);
    const [, details] = (await send(pairing, 'Buy')).status.message.parts;
    expect(details).toEqual({ data: { field: 'budget', hint: 'Use PIN ####' } });
  });
});

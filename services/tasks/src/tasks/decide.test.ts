import { specify } from '@handfast/testing/deciders';
import { describe, expect, it } from 'vitest';
import { decide, RepeatedTurn } from './decide.ts';
import { type Command, evolve, type Task } from './task.ts';
import { contentOf } from './trail.ts';

const MAX_SIZE = 2_000;
const given = specify<Task, Command>({
  decide: (task, command) => decide(task, command, MAX_SIZE),
  evolve,
});

const access = {
  connectionId: 'conn_test',
  caller: 'did:web:ada.example',
  callee: 'did:web:bo.example',
};
const opening = (decisionId: string, push?: object): any => ({
  id: 't',
  access,
  contextId: 'chat',
  dialect: '1.0',
  decisionId,
  push,
});
const turn = (text = 'the secret'): any => ({
  message: { messageId: 'm', role: 'ROLE_USER', parts: [{ text }] },
});
const ending = (state: any) => ({ state, reason: 'why', text: 'It is over.' });
/** The claim of replica A on the first turn. */
const first = { replica: 'A', decisionId: 'd1' };

const deliver = (decisionId = 'd1', more = {}): Command => ({
  type: 'Deliver',
  opening: opening(decisionId),
  turn: turn(),
  replica: 'A',
  ...more,
});
const queue = (waitsFor: any, decisionId = 'd1'): Command => ({
  type: 'Queue',
  opening: opening(decisionId),
  turn: turn(),
  waitsFor,
});
const reject = (decisionId: string): Command => ({
  type: 'Reject',
  opening: opening(decisionId),
  ending: ending('TASK_STATE_REJECTED'),
});
const claim = (waitsFor: any, more = {}): Command => ({
  type: 'Claim',
  ...first,
  waitsFor,
  ...more,
});
const report = (...states: any[]): any => ({
  type: 'Progress',
  ...first,
  progress: states.map((state) => ({ status: { state } })),
});
const defer: Command = { type: 'Defer', ...first, waitsFor: 'runtime' };
const giveUp: Command = { type: 'GiveUp', ...first, ending: ending('TASK_STATE_FAILED') };
const takeOver: Command = { type: 'TakeOver', from: 'A', replica: 'B' };
const cancel: Command = { type: 'Cancel', ending: ending('TASK_STATE_CANCELED') };
const config = (id: string, sealed = 'sealed') => ({ id, sealed, dialect: '1.0' }) as const;
const configure = (id: string, sealed?: string): Command => ({
  type: 'ConfigurePush',
  access,
  push: config(id, sealed),
});
const endPush = (slot: number, reason: any = 'deleted'): Command => ({
  type: 'EndPush',
  slot,
  reason,
});

const running = given(deliver());
const asking = running.and(report('TASK_STATE_INPUT_REQUIRED'));
const done = running.and(report('TASK_STATE_COMPLETED'));

it.each([claim('runtime'), report(), defer, giveUp, takeOver, cancel, configure('p'), endPush(0)])(
  'refuses $type for a task that does not exist',
  (command) => given().when(command).refuses('task_not_found'),
);

describe('a message', () => {
  it('starts a task, and leaves what the caller wrote in the content alone', () => {
    const data = { taskId: 't', ...access, dialect: '1.0', decisionId: 'd1', worker: 'A' };
    expect(decide(null, deliver(), MAX_SIZE)).toEqual([
      { type: 'TaskSubmitted', data, content: { contextId: 'chat', turn: turn() } },
    ]);
    expect(running.state).toMatchObject({
      status: { state: 'TASK_STATE_SUBMITTED' },
      delivered: false,
    });
  });

  it('continues a task that asks for one', () => {
    const { state } = asking
      .when(deliver('d2'))
      .gives({ type: 'TaskContinued', data: { decisionId: 'd2' } });
    expect(state).toMatchObject({
      status: { state: 'TASK_STATE_WORKING' },
      decisionIds: ['d1', 'd2'],
      delivered: false,
    });
    expect(contentOf(state!).history).toHaveLength(2);
  });

  it.each([deliver('d2'), queue('runtime', 'd2'), reject('d2')])(
    'is refused, for $type, by any other task',
    (command) => {
      running.when(command).refuses('task_not_waiting', 'is running');
      given(queue('approval')).when(command).refuses('task_not_waiting', 'is running');
      done.when(command).refuses('task_not_waiting', 'is over');
    },
  );

  it('is never delivered twice, however far the task has gone on', () => {
    for (const story of [running, asking, asking.and(deliver('d2')), done])
      expect(() => story.and(deliver('d1'))).toThrow(RepeatedTurn);
  });

  it('ends its task if it is denied, and is not kept', () => {
    const rejected = {
      type: 'TaskFinished',
      data: { state: 'TASK_STATE_REJECTED', reason: 'why' },
    };
    given()
      .when(reject('d1'))
      .gives({ type: 'TaskSubmitted', content: { turn: undefined } }, rejected);
    asking.when(reject('d2')).gives('TaskContinued', rejected);
  });
});

describe('a turn that waits', () => {
  it.each([
    ['runtime', 'TASK_STATE_SUBMITTED', 'TASK_STATE_SUBMITTED'],
    ['approval', 'TASK_STATE_AUTH_REQUIRED', 'TASK_STATE_WORKING'],
  ])('for its %s is %s, and once claimed %s', (waitsFor, before, after) => {
    const { state } = given()
      .when(queue(waitsFor))
      .gives(
        { data: { worker: null } },
        { type: 'DeliveryDeferred', data: { waitsFor, state: before } },
      )
      .when(claim(waitsFor))
      .gives({ type: 'DeliveryClaimed', data: { worker: 'A', state: after } });
    expect(state).toMatchObject({
      status: { state: after },
      replica: 'A',
      waitsFor: null,
      claims: 1,
    });
  });

  it('goes to the first who claims it, for what it waits for', () => {
    const held = given(queue('approval'));
    held.when(claim('runtime')).refuses('task_not_waiting');
    held.when(claim('approval', { decisionId: 'd2' })).refuses('task_not_waiting');
    held
      .and(claim('approval'))
      .when(claim('approval', { replica: 'B' }))
      .refuses('task_not_waiting');
    held.and(cancel).when(claim('approval')).refuses('task_not_waiting');
  });

  it('may be one that was put back', () => {
    const waiting = running.when(defer).gives('DeliveryDeferred');
    waiting.when(defer).givesNothing();
    waiting.when(claim('runtime', { replica: 'B' })).gives({ data: { worker: 'B' } });
  });
});

describe('a turn under way', () => {
  it.each([
    ['TASK_STATE_COMPLETED', 'TaskFinished'],
    ['TASK_STATE_INPUT_REQUIRED', 'TaskProgressed'],
  ])('takes nothing that the runtime says after %s', (state, type) => {
    running
      .when(report('TASK_STATE_WORKING', state, 'TASK_STATE_WORKING'))
      .gives('TaskProgressed', { type, data: { state, reason: null } })
      .when(report('TASK_STATE_WORKING'))
      .givesNothing();
  });

  it('goes on after an authorisation that came by another route', () => {
    running
      .and(report('TASK_STATE_AUTH_REQUIRED'))
      .when(report('TASK_STATE_COMPLETED'))
      .gives('TaskFinished');
  });

  it('takes an answer that was brought to any replica, while one has the turn', () => {
    const answer = { ...report('TASK_STATE_COMPLETED'), replica: undefined };
    running.and(takeOver).when(answer).gives('TaskFinished');
    running.and(defer).when(answer).givesNothing();
  });

  it('is taken over once', () => {
    running
      .when(takeOver)
      .gives({ type: 'DeliveryClaimed', data: { worker: 'B' } })
      .when(takeOver)
      .givesNothing();
    done.when(takeOver).givesNothing();
  });

  it.each([report('TASK_STATE_COMPLETED'), defer, giveUp])(
    'ignores $type from one who has lost it',
    (late) => {
      running.and(takeOver).when(late).givesNothing();
      running.and(cancel).when(late).givesNothing();
      asking.and(deliver('d2')).when(late).givesNothing();
    },
  );

  it.each([giveUp, cancel])('ends once by $type, and tells the caller why', (command) => {
    const { state, reason, text } = (command as any).ending;
    const ended = running.when(command).gives({ type: 'TaskFinished', data: { state, reason } });
    expect(ended.state).toMatchObject({
      status: { state, message: { parts: [{ text }] } },
      reason,
      replica: null,
    });
    ended.when(command).givesNothing();
    done.when(command).givesNothing();
  });
});

describe('a push config', () => {
  it('is committed with its turn', () => {
    given()
      .when(deliver('d1', { opening: opening('d1', config('p')) }))
      .gives('TaskSubmitted', { type: 'PushConfigured', data: { slot: 0, isLive: true } });
  });

  it('is not live on a task that is over', () => {
    done.when(configure('p')).gives({ data: { isLive: false } });
  });

  it('may be replaced in its slot, though the task has all ten', () => {
    const full = running.and(...Array.from({ length: 10 }, (_, index) => configure(`p${index}`)));
    full.when(configure('more')).refuses('invalid_request', 'at most 10');
    const { state } = full.when(configure('p0', 'new')).gives({ data: { slot: 1 } });
    expect(state?.pushes.map(({ sealed }) => sealed)).toEqual(['new', ...Array(9).fill('sealed')]);
  });

  it('can be read after its deliveries have ended, until it is deleted', () => {
    const ended = running
      .and(configure('p'))
      .when(endPush(1, 'attempts_exhausted'))
      .gives('PushEnded');
    expect(ended.state?.pushes).toMatchObject([config('p')]);
    ended.when(endPush(1)).gives('PushEnded').when(endPush(1)).givesNothing();
  });
});

it('takes nothing more when it is full, and can still be ended', () => {
  const long = 'x'.repeat(MAX_SIZE - 200);
  const full = given(deliver('d1', { turn: turn(long) }));
  const output: Command = { type: 'Progress', ...first, progress: { metadata: { long } } };
  for (const command of [output, configure('p', long)])
    full.when(command).refuses('limit_exceeded', 'HANDFAST_MAX_TASK_SIZE');
  full.and(report('TASK_STATE_INPUT_REQUIRED')).when(deliver('d2')).refuses('limit_exceeded');
  for (const command of [cancel, giveUp])
    expect(full.and(command).state?.size).toBeGreaterThan(MAX_SIZE);
});

describe('an erased task', () => {
  const erasure = { type: 'TaskErased', data: { taskId: 't', connectionId: 'conn_test' } };
  const whole = running.and(configure('p', 'the secret'), report('TASK_STATE_COMPLETED'));

  it.each([
    ['in memory', whole.recorded(erasure)],
    ['as it is read again', whole.recorded(erasure).erased()],
  ])('keeps its end and no content, %s', (_, erased) => {
    expect(JSON.stringify(whole.state)).toContain('the secret');
    expect(JSON.stringify(erased.state)).not.toContain('the secret');
    expect(erased.state).toMatchObject({ erased: true, status: { state: 'TASK_STATE_COMPLETED' } });
    erased.when(deliver('d2')).refuses('task_not_found');
    for (const command of [configure('q'), endPush(1), cancel]) erased.when(command).givesNothing();
  });
});

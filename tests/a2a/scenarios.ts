import { createHash, randomUUID } from 'node:crypto';
import { eventually } from '../support/eventually.ts';
import { all, type Caller } from './callers.ts';
import type { ScriptedAgent } from './scripted-agent.ts';

type Run = (caller: Caller, agent: ScriptedAgent, receiverUrl: string) => Promise<unknown>;

const FILE = Buffer.alloc(5_000_000, 'five megabytes ').toString('base64');

const digestOf = (text: string) => createHash('sha256').update(text).digest('hex');

/** Which A2A error the client makes of a failure. */
const failureOf = (attempt: Promise<unknown>) =>
  attempt.then(
    () => 'no failure',
    (error) =>
      error.name.replace(/JSONRPC|JsonRpc|Rest/, '') + (error.errorResponse?.error.code ?? ''),
  );

/** Starts a task, and waits until all that it says before its pause can be read. */
export async function held(caller: Caller) {
  const text = `hold ${randomUUID()}`;
  const { id } = await caller.send(text, { returnImmediately: true });
  await eventually(async () => JSON.stringify(await caller.get(id, 10))).toContain('before');
  return { id, text };
}

/**
 * Each has a name, what to do, and what the result's JSON must show for the comparison to count.
 * Last come the clients that show less.
 */
export const SCENARIOS: [string, Run, RegExp, Record<string, RegExp>?][] = [
  [
    'every kind of part',
    (caller) =>
      caller.send('mirror', {
        historyLength: 10,
        parts: [
          { text: 'Grüße 🌍\r\n' },
          { data: { rows: [1.5, null, { deep: true }] } },
          { raw: 'AAEC/w==', mediaType: 'application/octet-stream', filename: 'a.bin' },
          { url: 'https://files.invalid/b.pdf', mediaType: 'application/pdf' },
        ],
      }),
    /Grüße 🌍.*1\.5,null.*AAEC\/w==.*b\.pdf/,
  ],
  [
    'a file of 5 MB',
    async (caller) => {
      const { artifacts } = await caller.send('mirror', {
        parts: [{ raw: FILE }],
        historyLength: 1,
      });
      const { raw, file } = artifacts[0].parts[1];
      return digestOf(raw ?? file.bytes);
    },
    new RegExp(digestOf(FILE)),
  ],
  ['chunks, joined', (caller) => caller.send('chunks', { historyLength: 10 }), /one.*two.*three/],
  [
    'chunks, streamed',
    (caller) => all(caller.stream('chunks', { historyLength: 10 })),
    /(?=.*"append":true)(?=.*"lastChunk":true)^.*Writing.*one.*two.*three.*Done/,
    // This client drops `append` itself.
    { '0.3 over HTTP+JSON': /(?=.*"lastChunk":true)^.*Writing.*one.*two.*three.*Done/ },
  ],
  ['a failure', (caller) => caller.send('fail', { historyLength: 10 }), /failed.*It broke/i],
  [
    'a rejection',
    (caller) => caller.send('refuse', { historyLength: 10 }),
    /rejected.*Not my job/i,
  ],
  ['a call for sign-in', (caller) => caller.send('login', { historyLength: 10 }), /auth.required/i],
  [
    'two turns',
    async (caller) => {
      const asked = await caller.send('ask', { historyLength: 10 });
      const answered = await caller.send('mirror this', { taskId: asked.id, historyLength: 10 });
      const isSame = asked.id === answered.id && asked.contextId === answered.contextId;
      return [asked, answered, await caller.get(asked.id, 2), isSame];
    },
    /input.required.*completed.*Which one.*mirror this.*true]$/i,
  ],
  [
    'a stream that ends at a question',
    (caller) => all(caller.stream('ask', { historyLength: 10 })),
    /submitted.*input.required/i,
  ],
  [
    "the caller's own context",
    async (caller) => {
      const contextId = randomUUID();
      return (await caller.send('mirror', { contextId })).contextId === contextId;
    },
    /true/,
  ],
  [
    'a subscription',
    async (caller, agent) => {
      const { id, text } = await held(caller);
      const events = caller.subscribe(id);
      const { value: snapshot } = await events.next();
      agent.release(text);
      return [snapshot, ...(await all(events))];
    },
    /before.*after.*completed/i,
  ],
  [
    'a cancel',
    async (caller) => {
      const { id } = await held(caller);
      const states = [await caller.cancel(id), await caller.cancel(id), await caller.get(id)];
      return states.map(({ status }) => status.state);
    },
    /(canceled.*){3}/i,
  ],
  [
    'push configs',
    async (caller, _, url) => {
      const { id } = await caller.send('ask');
      const set = await caller.setPush(id, { id: 'first', url, token: 'secret' });
      await caller.setPush(id, { id: 'second', url });
      const read = [await caller.getPush(id, 'first'), await caller.listPush(id)];
      await caller.deletePush(id, 'first');
      await caller.deletePush(id, 'first');
      return [set, read, await caller.listPush(id), await failureOf(caller.getPush(id, 'first'))];
    },
    /secret.*secret.*second.*second.*TaskNotFound/,
  ],
  [
    'errors',
    async (caller) => {
      const { id } = await caller.send('mirror');
      const attempts = [
        caller.get(randomUUID()),
        caller.send('mirror', { taskId: randomUUID() }),
        caller.cancel(id),
        caller.send('mirror', { taskId: id }),
      ];
      return Promise.all(attempts.map(failureOf));
    },
    /TaskNotFound.*TaskNotFound.*TaskNotCancelable.*UnsupportedOperation/,
  ],
];

const IDS = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g;
const VARYING = ['timestamp', 'connection_id', 'record_id'];

/** A bare "working" is how the gateway says that the agent has the message. */
const isReceipt = (event: any) =>
  event?.taskId && /working/i.test(event.status?.state) && !event.status.message;

const isEmpty = (value: unknown) =>
  [undefined, false, ''].includes(value as any) ||
  (typeof value === 'object' && value !== null && Object.keys(value).length === 0);

/** A result without ids, times, unset members, the gateway's metadata and documented departures. */
export function comparable(value: any): any {
  if (typeof value === 'string') return value.replace(/^ctx_\w+_/, '').replace(IDS, 'ID');
  if (Array.isArray(value)) return value.filter((item) => !isReceipt(item)).map(comparable);
  if (typeof value !== 'object' || value === null) return value;
  // The gateway names the task and context on every message. The SDK leaves that to each sender.
  const dropped = value.role ? [...VARYING, 'taskId', 'contextId'] : [...VARYING];
  // The gateway marks the last event of a 0.3 stream as final. The SDK does not at a question.
  if (value.status?.state === 'input-required') dropped.push('final');
  const members = Object.entries(value).map(([name, member]) => [name, comparable(member)]);
  return Object.fromEntries(
    members.filter(([name, member]) => !dropped.includes(name) && !isEmpty(member)),
  );
}

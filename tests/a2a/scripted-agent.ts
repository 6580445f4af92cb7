import { randomUUID } from 'node:crypto';
import {
  AgentCard,
  Message,
  Task,
  TaskArtifactUpdateEvent,
  TaskStatusUpdateEvent,
} from '@a2a-js/sdk';
import {
  AgentEvent,
  DefaultRequestHandler,
  InMemoryPushNotificationStore,
  InMemoryTaskStore,
} from '@a2a-js/sdk/server';
import {
  agentCardHandler,
  jsonRpcHandler,
  restHandler,
  UserBuilder,
} from '@a2a-js/sdk/server/express';
import express from 'express';
import { listen } from '../support/listener.ts';

export type ScriptedAgent = Awaited<ReturnType<typeof startScriptedAgent>>;

/** The steps of each script, which a message names by its first word. */
const SCRIPTS: Record<string, (run: any) => Promise<void> | void> = {
  mirror({ artifact, parts }) {
    artifact({ artifactId: 'copy', name: 'Copy', parts, metadata: { copied: true } });
  },
  chunks({ status, chunk }) {
    status('WORKING', 'Writing.');
    ['one', 'two', 'three'].forEach((text, index) => chunk(text, index, index === 2));
  },
  async hold({ status, chunk, released }) {
    status('WORKING', 'Holding.');
    chunk('before', 0);
    await released();
    chunk('after', 1, true);
  },
  /** "flood COUNT SIZE": that many chunks, each of which begins with its number. */
  async flood({ chunk, released, words: [, count, size] }) {
    await released();
    for (let index = 0; index < Number(count); index += 1) {
      chunk(`${index} `.padEnd(Number(size), '.'), index);
      await new Promise(setImmediate);
    }
  },
  /** "steps COUNT SIZE": that many statuses and a chunk, and then a question. */
  steps({ status, chunk, words: [, count, size] }) {
    for (let index = 0; index < Number(count); index += 1) status('WORKING', `Step ${index}.`);
    chunk('.'.repeat(Number(size)), 0);
    status('INPUT_REQUIRED', 'Go on?');
  },
  ask: ({ status }) => status('INPUT_REQUIRED', 'Which one?'),
  login: ({ status }) => status('AUTH_REQUIRED', 'Sign in first.'),
  fail: ({ status }) => status('FAILED', 'It broke.'),
  refuse: ({ status }) => status('REJECTED', 'Not my job.'),
};

/** An agent on the official SDK, with both bindings and both versions. */
export async function startScriptedAgent(capabilities: object = { streaming: true }) {
  const app = express().use(express.json({ limit: '64mb' }));
  const server = await listen(app);
  const received: string[] = [];
  const gates = new Map<string, { opened: Promise<void>; open(): void }>();
  function gateOf(text: string) {
    let open = () => {};
    const opened = new Promise<void>((resolve) => (open = resolve));
    return gates.get(text) ?? gates.set(text, { opened, open }).get(text)!;
  }
  const contexts = new Map<string, string>();
  const said = (text: string) => ({
    messageId: randomUUID(),
    role: 'ROLE_AGENT',
    parts: [{ text }],
  });
  const statusEvent = (taskId: string, state: string, text?: string) => {
    const ids = { taskId, contextId: contexts.get(taskId) };
    const status = {
      state: `TASK_STATE_${state}`,
      message: text && { ...said(text), ...ids },
      timestamp: new Date().toISOString(),
    };
    return AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ ...ids, status }));
  };

  const executor = {
    async execute({ userMessage, taskId, contextId, task }: any, events: any) {
      const message: any = Message.toJSON(userMessage);
      const { parts } = message;
      const words = parts[0].text.split(' ');
      received.push(parts[0].text);
      contexts.set(taskId, contextId).set(parts[0].text, contextId);
      const opening = task
        ? { ...(Task.toJSON(task) as object), status: { state: 'TASK_STATE_WORKING' } }
        : { id: taskId, contextId, status: { state: 'TASK_STATE_SUBMITTED' }, history: [message] };
      events.publish(AgentEvent.task(Task.fromJSON(opening)));

      let state = 'WORKING';
      const status = (next: string, text?: string) =>
        events.publish(statusEvent(taskId, (state = next), text));
      const artifact = (content: object, rest = {}) => {
        const update = { taskId, contextId, artifact: content, ...rest };
        events.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON(update)));
      };
      const chunk = (text: string, index: number, lastChunk = false) =>
        artifact({ artifactId: 'story', parts: [{ text }] }, { append: index > 0, lastChunk });
      const released = () => gateOf(parts[0].text).opened;
      await SCRIPTS[words[0]]?.({ parts, words, status, artifact, chunk, released });
      if (state === 'WORKING') status('COMPLETED', 'Done.');
      events.finished();
    },
    async cancelTask(taskId: string, events: any) {
      received.push('cancel');
      events.publish(statusEvent(taskId, 'CANCELED'));
      events.finished();
    },
  };

  const paths = { JSONRPC: 'rpc', 'HTTP+JSON': 'rest' };
  const card = AgentCard.fromJSON({
    name: 'Scripted agent',
    description: 'Follows the script that a message names.',
    version: '1.0.0',
    capabilities: { pushNotifications: true, ...capabilities },
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills: [{ id: 'act', name: 'Act', description: 'Follows a script.', tags: ['test'] }],
    supportedInterfaces: Object.entries(paths).flatMap(([protocolBinding, path]) =>
      ['1.0', '0.3'].map((protocolVersion) => ({
        url: `${server.url}/${path}`,
        protocolBinding,
        protocolVersion,
      })),
    ),
  });
  const requestHandler = new DefaultRequestHandler(
    card,
    new InMemoryTaskStore(),
    executor,
    undefined,
    new InMemoryPushNotificationStore(),
  );
  const legacyCompat = { enabled: true };
  const options = { requestHandler, userBuilder: UserBuilder.noAuthentication, legacyCompat };
  app.use(
    '/.well-known/agent-card.json',
    agentCardHandler({ agentCardProvider: requestHandler, legacyCompat }),
  );
  app.use('/rpc', jsonRpcHandler(options));
  app.use('/rest', restHandler(options));

  return {
    ...server,
    baseUrl: `${server.url}/`,
    timesReceived: (text: string) => received.filter((other) => other === text).length,
    contextOf: (text: string) => contexts.get(text),
    release: (text: string) => gateOf(text).open(),
  };
}

import { randomUUID } from 'node:crypto';
import {
  AgentCard,
  Message,
  Task,
  TaskArtifactUpdateEvent,
  TaskStatusUpdateEvent,
} from '@a2a-js/sdk';
import * as modern from '@a2a-js/sdk/server';
import * as modernExpress from '@a2a-js/sdk/server/express';
import * as legacy from 'a2a-sdk-v03/server';
import * as legacyExpress from 'a2a-sdk-v03/server/express';
import express from 'express';
import { listen } from '../support/listener.ts';

export interface Shape {
  version: '1.0' | '0.3';
  binding: 'JSONRPC' | 'HTTP+JSON';
  streaming: boolean;
  /** Asked for in X-API-Key. */
  apiKey?: string;
}

/** What the script needs of either SDK. */
interface Voice {
  open(): void;
  chunk(text: string, append: boolean): void;
  status(state: 'working' | 'completed' | 'canceled' | 'input-required'): void;
}

function modernVoice(events: any, taskId: string, contextId: string, task?: any): Voice {
  const { AgentEvent } = modern;
  const statusOf = (state: string) => ({
    state: `TASK_STATE_${state.toUpperCase().replace('-', '_')}`,
  });
  const ids = { taskId, contextId };
  return {
    open: () =>
      events.publish(
        AgentEvent.task(
          task ?? Task.fromJSON({ id: taskId, contextId, status: statusOf('working') }),
        ),
      ),
    chunk(text, append) {
      const artifact = { artifactId: 'result', parts: [{ text }] };
      events.publish(
        AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ ...ids, artifact, append })),
      );
    },
    status: (state) =>
      events.publish(
        AgentEvent.statusUpdate(
          TaskStatusUpdateEvent.fromJSON({ ...ids, status: statusOf(state) }),
        ),
      ),
  };
}

function legacyVoice(events: any, taskId: string, contextId: string, task?: any): Voice {
  const ids = { taskId, contextId };
  return {
    open: () =>
      events.publish(task ?? { kind: 'task', id: taskId, contextId, status: { state: 'working' } }),
    chunk(text, append) {
      const artifact = { artifactId: 'result', parts: [{ kind: 'text', text }] };
      events.publish({ kind: 'artifact-update', ...ids, artifact, append });
    },
    status: (state) =>
      events.publish({
        kind: 'status-update',
        ...ids,
        status: { state },
        final: state !== 'working',
      }),
  };
}

/**
 * An agent on an official SDK. It writes the text it is sent, then "done", as two chunks. Between
 * them, "hold ..." waits for `release`. To "ask" it answers with a question.
 */
export async function startAgent({ version, binding, streaming, apiKey }: Shape) {
  const app = express();
  const server = await listen(app);
  const calls: { name: string; headers: any }[] = [];
  const texts: string[] = [];
  const canceled: string[] = [];
  const holds = new Map<string, () => void>();

  async function work(text: string, voice: Voice) {
    texts.push(text);
    voice.open();
    if (text === 'ask') return voice.status('input-required');
    voice.status('working');
    voice.chunk(text, false);
    if (text.startsWith('hold')) await new Promise<void>((resolve) => holds.set(text, resolve));
    voice.chunk('done', true);
    voice.status('completed');
  }
  const voiceOf = version === '1.0' ? modernVoice : legacyVoice;
  const executor = {
    async execute({ userMessage, taskId, contextId, task }: any, events: any) {
      const { parts } = version === '1.0' ? Message.toJSON(userMessage) : userMessage;
      await work(parts[0].text, voiceOf(events, taskId, contextId, task));
      events.finished();
    },
    async cancelTask(taskId: string, events: any) {
      canceled.push(taskId);
      voiceOf(events, taskId, randomUUID()).status('canceled');
      events.finished();
    },
  };

  const url = `${server.url}/a2a`;
  const scheme = { name: 'X-API-Key' };
  const card: any = {
    name: 'Scripted agent',
    description: 'Does what a test says.',
    version: '1.0.0',
    capabilities: { streaming },
    skills: [{ id: 'first', name: 'First', description: 'A skill.', tags: ['test'] }],
    ...(version === '1.0'
      ? { supportedInterfaces: [{ url, protocolBinding: binding, protocolVersion: version }] }
      : { url, preferredTransport: binding, protocolVersion: '0.3.0' }),
    ...(apiKey && {
      securitySchemes: { key: { apiKeySecurityScheme: { location: 'header', ...scheme } } },
    }),
  };
  app.get('/.well-known/agent-card.json', (_, response) => response.json(card));
  app.use(express.json(), (request, response, next) => {
    calls.push({
      name: request.body?.method ?? `${request.method} ${request.path}`,
      headers: request.headers,
    });
    if (apiKey && request.headers['x-api-key'] !== apiKey) response.sendStatus(401);
    else next();
  });
  const sdk: any = version === '1.0' ? modernExpress : legacyExpress;
  const requestHandler =
    version === '1.0'
      ? new modern.DefaultRequestHandler(
          AgentCard.fromJSON(card),
          new modern.InMemoryTaskStore(),
          executor,
        )
      : new legacy.DefaultRequestHandler(card, new legacy.InMemoryTaskStore(), executor);
  const handler = binding === 'JSONRPC' ? sdk.jsonRpcHandler : sdk.restHandler;
  app.use('/a2a', handler({ requestHandler, userBuilder: sdk.UserBuilder.noAuthentication }));

  return {
    ...server,
    card,
    calls,
    texts,
    canceled,
    called: (pattern: RegExp) => calls.filter(({ name }) => pattern.test(name)).length,
    isHolding: (text: string) => holds.has(text),
    release: (text: string) => holds.get(text)?.(),
  };
}

export const chunksOf = (task: any) => task.artifacts[0]?.parts.map(({ text }: any) => text);

import { randomUUID } from 'node:crypto';
import {
  AgentCard,
  Message,
  Task,
  TaskArtifactUpdateEvent,
  TaskStatusUpdateEvent,
} from '@a2a-js/sdk';
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import * as legacy from 'a2a-sdk-v03/server';
import * as legacyExpress from 'a2a-sdk-v03/server/express';
import express from 'express';
import { listen } from './listener.ts';

export type SdkAgent = Awaited<ReturnType<typeof startSdkAgent>>;

const DESCRIPTION = {
  name: 'Test agent',
  description: 'Does what a test says.',
  version: '2.1.0',
  capabilities: {},
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: [{ id: 'echo', name: 'Echo', description: 'Repeats a message.', tags: ['test'] }],
};

/** Keeps every JSON-RPC request that an agent receives. */
function recordingApp() {
  const requests: { headers: Record<string, unknown>; body: any }[] = [];
  const app = express().use(express.json({ limit: '64mb' }), (request, _, next) => {
    if (request.body) requests.push({ headers: request.headers, body: request.body });
    next();
  });
  const messages = () => requests.flatMap(({ body }) => body.params?.message ?? []);
  const texts = () => messages().map(({ parts }) => parts[0].text);
  return { app, requests, messages, texts };
}

/**
 * An agent on the official 1.3 SDK. It answers "echo: TEXT" as a message, except that it works on
 * "hold ..." as a task until `release` is called with that text, and answers "ask" with a question.
 */
export async function startSdkAgent() {
  const { app, ...received } = recordingApp();
  const server = await listen(app);
  const holds = new Map<string, () => void>();
  const canceled: string[] = [];
  const said = (text: string) => ({
    messageId: randomUUID(),
    role: 'ROLE_AGENT',
    parts: [{ text }],
  });
  const update = (taskId: string, state: string, message?: object) =>
    AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, status: { state, message } }));

  const card = AgentCard.fromJSON({
    ...DESCRIPTION,
    supportedInterfaces: [
      { url: `${server.url}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
    ],
  });
  const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), {
    async execute({ userMessage, taskId, contextId, task }, events) {
      const text: string = (Message.toJSON(userMessage) as any).parts[0].text ?? '';
      if (!task && !/^(hold|ask)/.test(text)) {
        events.publish(AgentEvent.message(Message.fromJSON(said(`echo: ${text}`))));
        return events.finished();
      }
      const status = { state: 'TASK_STATE_WORKING' };
      events.publish(AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status })));
      if (text === 'ask') {
        events.publish(update(taskId, 'TASK_STATE_INPUT_REQUIRED', said('Which one?')));
        return events.finished();
      }
      if (text.startsWith('hold')) await new Promise<void>((resolve) => holds.set(text, resolve));
      const artifact = { artifactId: 'result', parts: [{ text: `done: ${text}` }] };
      events.publish(
        AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ taskId, artifact })),
      );
      events.publish(update(taskId, 'TASK_STATE_COMPLETED'));
      events.finished();
    },
    async cancelTask(taskId, events) {
      canceled.push(taskId);
      events.publish(update(taskId, 'TASK_STATE_CANCELED'));
      events.finished();
    },
  });
  app.use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }));
  app.use('/rpc', jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));

  return {
    ...server,
    ...received,
    canceled,
    isHolding: (text: string) => holds.has(text),
    release: (text: string) => holds.get(text)?.(),
  };
}

/** An echo agent on the official 0.3 SDK. */
export async function startLegacySdkAgent() {
  const { app, ...received } = recordingApp();
  const server = await listen(app);
  const card = { ...DESCRIPTION, protocolVersion: '0.3.0', url: `${server.url}/rpc` };
  const requestHandler = new legacy.DefaultRequestHandler(card, new legacy.InMemoryTaskStore(), {
    async execute({ userMessage }, events) {
      const parts = [
        { kind: 'text', text: `echo: ${(userMessage.parts[0] as any).text}` } as const,
      ];
      events.publish({ kind: 'message', messageId: randomUUID(), role: 'agent', parts });
      events.finished();
    },
    async cancelTask() {},
  });
  const userBuilder = legacyExpress.UserBuilder.noAuthentication;
  app.use(
    '/.well-known/agent-card.json',
    legacyExpress.agentCardHandler({ agentCardProvider: requestHandler }),
  );
  app.use('/rpc', legacyExpress.jsonRpcHandler({ requestHandler, userBuilder }));
  return { ...server, ...received };
}

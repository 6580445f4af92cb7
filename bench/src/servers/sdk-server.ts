// The baseline: the official SDK's server with its Postgres task store, and no auth, policy or audit.
import { AgentCard, Message, SendMessageResponse, StreamResponse, Task } from '@a2a-js/sdk';
import { AgentEvent, type AgentExecutor, DefaultRequestHandler } from '@a2a-js/sdk/server';
import { DatabaseTaskStore } from '@a2a-js/sdk/server/database';
import { agentCardHandler, jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import { createParser } from 'eventsource-parser';
import express from 'express';
import { Kysely, PostgresDialect } from 'kysely';
import pg from 'pg';
import { type Dispatcher, Pool } from 'undici';
import { z } from 'zod';
import { CARD_PATH, echoCard, RPC_HEADERS, RPC_PATH } from './card.ts';

// On two cores, pools of 10 to 64 measure alike: the limit is CPU, not connections.
const POOL_SIZE = 20;

const env = z
  .object({ PORT: z.coerce.number(), DATABASE_URL: z.string(), AGENT_URL: z.url() })
  .parse(process.env);

const agent = new Pool(new URL(env.AGENT_URL).origin);

// On undici, not the SDK's client: `fetch` costs several times the CPU, which would flatter Handfast.
function ask(
  method: string,
  { messageId, role, parts }: Message,
): Promise<Dispatcher.ResponseData> {
  const message = Message.toJSON({ ...Message.fromJSON({}), messageId, role, parts });
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params: { message } });
  return agent.request({ method: 'POST', path: RPC_PATH, headers: RPC_HEADERS, body });
}

async function relay(message: Message, hear: (event: StreamResponse) => void): Promise<void> {
  const parser = createParser({
    onEvent: ({ data }) => hear(StreamResponse.fromJSON(JSON.parse(data).result)),
  });
  for await (const bytes of (await ask('SendStreamingMessage', message)).body)
    parser.feed(`${bytes}`);
}

async function forward(message: Message): Promise<Task> {
  const { body } = await ask('SendMessage', message);
  const { result } = (await body.json()) as { result: unknown };
  const { payload } = SendMessageResponse.fromJSON(result);
  if (payload?.$case !== 'task') throw new Error('The agent answered with no task.');
  return payload.value;
}

// Two events, the fewest that store a task both when it is accepted and when it has its outcome.
const executor: AgentExecutor = {
  async execute({ taskId, contextId, userMessage }, bus) {
    const status = { state: 'TASK_STATE_WORKING', timestamp: new Date().toISOString() };
    bus.publish(AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status })));
    // Only the chatty agent is sent data.
    if (userMessage.parts[0]?.content?.$case === 'data') {
      await relay(userMessage, ({ payload }) => {
        if (payload?.$case === 'artifactUpdate')
          bus.publish(AgentEvent.artifactUpdate({ ...payload.value, taskId, contextId }));
        if (payload?.$case === 'statusUpdate')
          bus.publish(AgentEvent.statusUpdate({ ...payload.value, taskId, contextId }));
      });
      return bus.finished();
    }
    const reply = await forward(userMessage);
    bus.publish(
      AgentEvent.statusUpdate({ taskId, contextId, status: reply.status, metadata: undefined }),
    );
    bus.finished();
  },
  cancelTask: () => Promise.reject(new Error('An echo cannot be cancelled.')),
};

// Idle connections are kept, so that no round pays for opening them again.
const pool = new pg.Pool({
  connectionString: env.DATABASE_URL,
  max: POOL_SIZE,
  idleTimeoutMillis: 0,
});
const store = new DatabaseTaskStore(new Kysely({ dialect: new PostgresDialect({ pool }) }));
const card = AgentCard.fromJSON({ ...echoCard(env.PORT), capabilities: { streaming: true } });
const requestHandler = new DefaultRequestHandler(card, store, executor);

express()
  .disable('etag')
  .use(RPC_PATH, jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }))
  .use(CARD_PATH, agentCardHandler({ agentCardProvider: requestHandler }))
  .listen(env.PORT, '127.0.0.1', (error) => {
    if (error) throw error;
  });

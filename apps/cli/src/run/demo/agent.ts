import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { AgentCard, Message } from '@a2a-js/sdk';
import {
  AgentEvent,
  type AgentExecutor,
  DefaultRequestHandler,
  InMemoryTaskStore,
} from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express from 'express';

const executor: AgentExecutor = {
  async execute({ userMessage, contextId }, events) {
    const said = userMessage.parts.flatMap(({ content }) =>
      content?.$case === 'text' ? content.value : [],
    );
    const parts = [{ text: `Flights here. You said: ${said.join(' ')}` }];
    const reply = { messageId: randomUUID(), role: 'ROLE_AGENT', contextId, parts };
    events.publish(AgentEvent.message(Message.fromJSON(reply)));
    events.finished();
  },
  async cancelTask() {},
};

/** An ordinary agent on the official SDK. It knows nothing of the gateway. */
export async function startAgent(port: number): Promise<{ port: number; stop(): Promise<void> }> {
  const app = express();
  const server = app.listen(port, '127.0.0.1');
  await once(server, 'listening');
  const address = server.address() as AddressInfo;

  const card = AgentCard.fromJSON({
    name: 'Flights',
    description: 'Repeats what it is told.',
    version: '1.0.0',
    supportedInterfaces: [
      {
        url: `http://127.0.0.1:${address.port}/a2a`,
        protocolBinding: 'JSONRPC',
        protocolVersion: '1.0',
      },
    ],
    capabilities: {},
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills: [{ id: 'echo', name: 'Echo', description: 'Repeats a message.', tags: ['demo'] }],
  });
  const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), executor);
  app.use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }));
  app.use('/a2a', jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));

  return {
    port: address.port,
    async stop() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

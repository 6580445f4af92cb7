// An A2A agent on the official SDK that takes calls only through the gateway.
//
//   GATEWAY=http://127.0.0.1:8080 AGENT_DID=did:web:127.0.0.1%3A8080:id:greeter node a2a-agent.mjs
//   handfast agent add greeter --upstream http://127.0.0.1:9000
import { randomUUID } from 'node:crypto';
import { AgentCard, Message } from '@a2a-js/sdk';
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler } from '@a2a-js/sdk/server/express';
import express from 'express';
import { verifyStatement } from 'handfast';

const { GATEWAY: gateway, AGENT_DID: agent, PORT: port = '9000' } = process.env;
const url = `http://127.0.0.1:${port}`;

const card = AgentCard.fromJSON({
  name: 'Greeter',
  description: 'Greets whoever calls.',
  version: '1.0.0',
  supportedInterfaces: [{ url: `${url}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
  capabilities: {},
});

const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), {
  async execute({ context }, events) {
    const parts = [{ text: `Hello, ${context.user.userName}.` }];
    const reply = Message.fromJSON({ messageId: randomUUID(), role: 'ROLE_AGENT', parts });
    events.publish(AgentEvent.message(reply));
    events.finished();
  },
  async cancelTask() {},
});

async function onlyThroughGateway(request, response, next) {
  request.statement = await verifyStatement(request.headers, { gateway, agent });
  if (request.statement.ok) next();
  else response.sendStatus(401);
}

const userBuilder = async ({ statement }) => ({
  isAuthenticated: true,
  userName: statement.caller,
});

express()
  .use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }))
  .use('/rpc', onlyThroughGateway, jsonRpcHandler({ requestHandler, userBuilder }))
  .listen(Number(port), '127.0.0.1', () => console.log(`Listening on ${url}`));

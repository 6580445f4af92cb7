// The smallest A2A 1.0 agent: it repeats what it is told. It needs no library, and knows nothing of
// the gateway. a2a-agent.mjs is one that takes calls only through it.
//
//   node echo-agent.mjs
//   handfast agent add echo --upstream http://127.0.0.1:9000
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const { PORT: port = '9000' } = process.env;
const url = `http://127.0.0.1:${port}`;

const card = {
  name: 'Echo',
  description: 'Repeats what it is told.',
  version: '1.0.0',
  supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
  capabilities: {},
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: [{ id: 'echo', name: 'Echo', description: 'Repeats a message.', tags: ['example'] }],
};

function outcomeOf({ method, params }) {
  if (method !== 'SendMessage') return { error: { code: -32001, message: 'It keeps no tasks.' } };
  const parts = [{ text: `echo: ${params.message.parts.map(({ text }) => text).join('')}` }];
  return { result: { message: { messageId: randomUUID(), role: 'ROLE_AGENT', parts } } };
}

async function answerTo(request) {
  if (request.method === 'GET') return card;
  const call = await json(request);
  return { jsonrpc: '2.0', id: call.id, ...outcomeOf(call) };
}

createServer((request, response) => {
  answerTo(request).then(
    (answer) => response.setHeader('content-type', 'application/json').end(JSON.stringify(answer)),
    () => response.writeHead(400).end(),
  );
}).listen(Number(port), '127.0.0.1', () => console.log(`Listening on ${url}`));

// The agent behind every target. It does next to nothing, so that what stands in front is measured.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { CARD_PATH, echoCard, RPC_PATH } from './card.ts';

interface SendMessage {
  id: string | number;
  params: { message: { contextId?: string; parts: unknown[] } };
}

function echo(body: string): object {
  try {
    const { id, params } = JSON.parse(body) as SendMessage;
    const { parts, contextId = randomUUID() } = params.message;
    const message = { messageId: randomUUID(), role: 'ROLE_AGENT', parts };
    const status = { state: 'TASK_STATE_COMPLETED', message };
    return { jsonrpc: '2.0', id, result: { task: { id: randomUUID(), contextId, status } } };
  } catch {
    return { jsonrpc: '2.0', id: null, error: { code: -32600, message: 'Expected SendMessage.' } };
  }
}

const port = Number(process.env['PORT']);

// Connections outlive the other targets' turns, so that none is closed just as it is reused.
createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
  const answer = (json: object): void => {
    response.setHeader('content-type', 'application/json').end(JSON.stringify(json));
  };
  if (request.url === CARD_PATH) {
    answer(echoCard(port));
  } else if (request.url === RPC_PATH && request.method === 'POST') {
    let body = '';
    request.setEncoding('utf8').on('data', (text: string) => (body += text));
    // A message that says "hold" is never answered, which keeps its task running.
    request.on('end', () => body.includes('"hold"') || answer(echo(body)));
  } else {
    response.writeHead(404).end();
  }
}).listen(port, '127.0.0.1');

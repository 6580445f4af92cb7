// An agent that streams a few words twenty times a second, for as long as anyone listens.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { CARD_PATH, echoCard } from './card.ts';

const EVERY_MS = 50;
const port = Number(process.env['PORT']);

createServer((request, response) => {
  if (request.url === CARD_PATH) {
    const card = { ...echoCard(port), capabilities: { streaming: true } };
    response.setHeader('content-type', 'application/json').end(JSON.stringify(card));
    return;
  }
  void json(request).then((body) => {
    const { id, method } = body as { id: unknown; method: string };
    if (method !== 'SendStreamingMessage') return void response.writeHead(404).end();
    const frameOf = (result: object): string =>
      `data: ${JSON.stringify({ jsonrpc: '2.0', id, result })}\n\n`;
    const [taskId, contextId] = [randomUUID(), randomUUID()];
    const task = { id: taskId, contextId, status: { state: 'TASK_STATE_WORKING' } };
    const artifact = { artifactId: 'answer', parts: [{ text: 'and a few more words ' }] };
    const chunk = frameOf({ artifactUpdate: { taskId, contextId, artifact, append: true } });
    response.setHeader('content-type', 'text/event-stream').write(frameOf({ task }));
    const timer = setInterval(() => response.writableNeedDrain || response.write(chunk), EVERY_MS);
    response.on('close', () => clearInterval(timer));
  });
}).listen(port, '127.0.0.1');

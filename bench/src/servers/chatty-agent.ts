// An agent that streams a few words at a time, as a language model does.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { setImmediate as nextTurn, setTimeout as delay } from 'node:timers/promises';
import { CARD_PATH, clock, echoCard, type Script } from './card.ts';

interface Request {
  id: unknown;
  method: string;
  params: { message: { parts: { data?: Script }[] } };
}

const FOR_EVER: Script = { chunks: Infinity, everyMs: 50, as: 'artifact' };
const port = Number(process.env['PORT']);

async function stream({ id, params }: Request, response: ServerResponse): Promise<void> {
  const { chunks, everyMs, as } = params.message.parts[0]?.data ?? FOR_EVER;
  const ids = { taskId: randomUUID(), contextId: randomUUID() };
  const send = (result: object): boolean =>
    response.write(`data: ${JSON.stringify({ jsonrpc: '2.0', id, result })}\n\n`);
  const state = 'TASK_STATE_WORKING';

  response.setHeader('content-type', 'text/event-stream');
  send({ task: { id: ids.taskId, contextId: ids.contextId, status: { state } } });
  for (let index = 0; index < chunks && !response.destroyed; index++) {
    await (everyMs > 0 ? delay(everyMs) : nextTurn());
    const parts = [{ text: `${index} at ${clock().toFixed(1)} ` }];
    const message = { messageId: `${index}`, role: 'ROLE_AGENT', parts };
    const update =
      as === 'status'
        ? { statusUpdate: { ...ids, status: { state, message } } }
        : {
            artifactUpdate: {
              ...ids,
              artifact: { artifactId: 'answer', parts },
              append: index > 0,
            },
          };
    if (!send(update)) await once(response, 'drain');
  }
  send({ statusUpdate: { ...ids, status: { state: 'TASK_STATE_COMPLETED' } } });
  response.end();
}

createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
  if (request.url === CARD_PATH) {
    const card = { ...echoCard(port), capabilities: { streaming: true } };
    response.setHeader('content-type', 'application/json').end(JSON.stringify(card));
    return;
  }
  void (json(request) as Promise<Request>).then((body) =>
    body.method === 'SendStreamingMessage'
      ? stream(body, response)
      : void response.writeHead(404).end(),
  );
}).listen(port, '127.0.0.1');

import { randomUUID } from 'node:crypto';
import { json } from 'node:stream/consumers';
import { listen } from '../support/listener.ts';

export interface Exchange {
  method: string;
  params: any;
  /** The first text of the message, if there is one. */
  text: string;
  answer(result: object): void;
  refuse(error: object): void;
  /** Opens the stream if need be, and writes these results at once. */
  emit(...results: object[]): void;
  end(...results: object[]): void;
  breakOff(): void;
}

/** An A2A 0.3 agent on no SDK, which says exactly what a test has it say. */
export async function startRoughAgent(script: (exchange: Exchange) => unknown, streaming = true) {
  const requests: Exchange[] = [];
  const server = await listen(async (request, response) => {
    const card = { name: 'Rough', url: server.url, protocolVersion: '0.3.0' };
    if (request.method === 'GET')
      return response.end(JSON.stringify({ ...card, capabilities: { streaming } }));
    const { id, method, params } = (await json(request)) as any;
    const envelope = (content: object) => JSON.stringify({ jsonrpc: '2.0', id, ...content });
    const exchange: Exchange = {
      method,
      params,
      text: params?.message?.parts[0].text,
      answer: (result) => void response.end(envelope({ result })),
      refuse: (error) => void response.end(envelope({ error })),
      emit(...results) {
        if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
        response.flushHeaders();
        response.write(results.map((result) => `data: ${envelope({ result })}\n\n`).join(''));
      },
      end(...results) {
        exchange.emit(...results);
        response.end();
      },
      breakOff: () => void response.destroy(),
    };
    // The gateway asks for a task that cannot exist, to see whether an endpoint answers.
    if (requests.length === 0 && !params?.message)
      return exchange.refuse({ code: -32001, message: 'No such task.' });
    requests.push(exchange);
    return script(exchange);
  });
  const sends = () => requests.filter(({ params }) => params.message);
  return {
    ...server,
    requests,
    sends,
    contextIds: () => sends().map(({ params }) => params.message.contextId),
  };
}

const partsOf = (text: string) => (text ? [{ kind: 'text', text }] : []);

export const message = (text: string, rest: object = {}) => ({
  kind: 'message',
  messageId: randomUUID(),
  role: 'agent',
  parts: partsOf(text),
  ...rest,
});

export const task = (state: string, reply = '', rest: object = {}) => ({
  kind: 'task',
  id: 't',
  status: { state },
  artifacts: reply ? [{ artifactId: 'a', parts: partsOf(reply) }] : [],
  ...rest,
});

export const status = (state: string, rest: object = {}) => ({
  kind: 'status-update',
  taskId: 't',
  status: { state },
  ...rest,
});

export const chunk = (text: string, rest: object = {}) => ({
  kind: 'artifact-update',
  taskId: 't',
  artifact: { artifactId: 'a', parts: partsOf(text) },
  ...rest,
});

import { json } from 'node:stream/consumers';
import { listen } from './listener.ts';

/**
 * An A2A agent that is cheap enough to hold thousands of calls. It answers "quick ..." at once, and
 * ends no other call: a send gets no answer, and a stream only its task, or for "mute ..." nothing.
 */
export async function startStallingAgent() {
  /** When each call that it held was hung up on. */
  const hangUps: number[] = [];
  const counts = { held: 0, canceled: 0 };
  const server = await listen(async (request, response) => {
    if (request.method === 'GET') {
      const supportedInterfaces = [{ url: server.url, protocolVersion: '1.0' }];
      const card = { name: 'Stalling', capabilities: { streaming: true }, supportedInterfaces };
      return response.end(JSON.stringify(card));
    }
    const { method, params }: any = await json(request).catch(() => ({}));
    if (method === 'CancelTask') counts.canceled += 1;
    if (!params?.message) return response.end(JSON.stringify({ result: taskOf(params?.id) }));

    const { messageId, parts } = params.message;
    if (parts[0].text.startsWith('quick')) {
      const message = { messageId: `re ${messageId}`, role: 'ROLE_AGENT', parts };
      return response.end(JSON.stringify({ result: { message } }));
    }
    counts.held += 1;
    response.once('close', () => hangUps.push(performance.now()));
    if (method === 'SendMessage' || parts[0].text.startsWith('mute')) return undefined;
    response.setHeader('content-type', 'text/event-stream');
    return response.write(`data: ${JSON.stringify({ result: { task: taskOf(messageId) } })}\n\n`);
  });
  return { ...server, counts, hangUps };
}

const taskOf = (id: string) => ({ id, status: { state: 'TASK_STATE_WORKING' } });

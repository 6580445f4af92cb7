import { randomUUID } from 'node:crypto';
import { json } from 'node:stream/consumers';
import { listen } from '../../support/listener.ts';
import { NEIGHBOURS } from './stage.ts';
import { witnessOf } from './witness.ts';
import { writerOf } from './writer.ts';

export type Neighbours = Awaited<ReturnType<typeof startNeighbours>>;

const cardOf = (name: string) => ({
  name,
  description: 'Remembers nothing, so it can go on with any task.',
  version: '1',
  supportedInterfaces: [
    { url: `${NEIGHBOURS}/${name}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
  ],
  capabilities: { streaming: name === 'writer' },
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: [{ id: 'echo', name: 'Echo', description: 'Repeats a message.', tags: ['test'] }],
});

function taskOf(id: string, contextId: string, state: string, text: string) {
  const message = { messageId: `${id}-${state}`, role: 'ROLE_AGENT', parts: [{ text }] };
  return { id, contextId, status: { state: `TASK_STATE_${state}`, message } };
}

/**
 * A2A agents at `/NAME`, a webhook that answers later at `/hook`, receivers at `/push` and
 * `/channel`, an agent that streams at `/writer`, and a witness at `/witness`.
 * An agent answers "ask" with a question, works on "work" until `isWorkDone`, and echoes the rest.
 */
export async function startNeighbours({ receiverStatus }: { receiverStatus: number }) {
  const posts: { path: string; headers: Record<string, unknown>; body: any }[] = [];
  const [writer, witness] = [writerOf(), witnessOf()];

  function resultOf({ method, params }: any) {
    if (method === 'GetTask') {
      const contextId = params.id.replace('work-in-', '');
      return neighbours.isWorkDone
        ? taskOf(params.id, contextId, 'COMPLETED', 'At last.')
        : taskOf(params.id, contextId, 'WORKING', 'Working.');
    }
    const { parts, taskId = randomUUID(), contextId = `issued-${taskId}` } = params.message;
    const [{ text }] = parts;
    if (text === 'work')
      return { task: taskOf(`work-in-${contextId}`, contextId, 'WORKING', 'Working.') };
    if (text === 'ask') return { task: taskOf(taskId, contextId, 'INPUT_REQUIRED', 'Which one?') };
    return { task: taskOf(taskId, contextId, 'COMPLETED', `echo: ${text}`) };
  }

  const server = await listen(async (request, response) => {
    const { url: path = '', method, headers } = request;
    const answer = (body: object) =>
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (path.startsWith('/witness/')) return witness.answer(request, response);
    if (method === 'GET') return answer(cardOf(path.split('/')[1]));
    const body: any = await json(request);
    const isA2a = body.params?.message || body.params?.id?.startsWith('work-in-');
    const result = isA2a && resultOf(body);
    posts.push({ path, headers, body: { ...body, ...(result && { result }) } });
    if (path === '/writer/rpc') return writer.answer(body, response);
    if (path === '/push' || path === '/channel') return response.writeHead(receiverStatus).end();
    if (path === '/hook') return response.writeHead(202).end();
    const error = { code: -32001, message: 'Task not found' };
    return answer({ jsonrpc: '2.0', id: body.id, ...(result ? { result } : { error }) });
  });

  const neighbours = {
    ...server,
    writer,
    witness,
    isWorkDone: false,
    postsTo: (path: string) => posts.filter((post) => post.path === path),
    /** The requests that brought an agent this text, each with the `result` that it gave. */
    deliveriesOf: (text: string) =>
      posts.filter(({ body }) => body.params?.message?.parts[0].text === text),
  };
  return neighbours;
}

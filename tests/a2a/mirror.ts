import { text } from 'node:stream/consumers';
import { listen } from '../support/listener.ts';

/**
 * An agent that answers with the last data part that it was sent, or else with `otherwise`. It
 * copies text and parses nothing, so it changes no number. Data may hold no object of its own.
 */
export async function startMirror(otherwise = '{}') {
  const bodies: string[] = [];
  const server = await listen(async (request, response) => {
    const json = (body: string) => response.setHeader('content-type', 'application/json').end(body);
    if (request.method === 'GET') return json(JSON.stringify(card));
    const body = await text(request);
    bodies.push(body);
    const data = body.match(/(?<="data":)\{[^}]*\}/g)?.at(-1) ?? otherwise;
    if (request.url === '/webhook') return json(`{"result":${data}}`);
    const artifact = `{"artifactId":"a","parts":[{"data":${data}}],"metadata":${data}}`;
    const task = `{"id":"t${bodies.length}","status":{"state":"TASK_STATE_COMPLETED"},"artifacts":[${artifact}]}`;
    const answer = `{"jsonrpc":"2.0","id":1,"result":{"task":${task}}}`;
    if (!body.includes('SendStreamingMessage')) return json(answer);
    return response.setHeader('content-type', 'text/event-stream').end(`data: ${answer}\n\n`);
  });
  const card = {
    name: 'Mirror',
    description: 'Gives data back.',
    version: '1.0.0',
    capabilities: { streaming: true },
    defaultInputModes: ['application/json'],
    defaultOutputModes: ['application/json'],
    skills: [{ id: 'mirror', name: 'Mirror', description: 'Gives data back.', tags: ['test'] }],
    supportedInterfaces: [
      { url: `${server.url}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
    ],
  };
  return { ...server, bodies };
}

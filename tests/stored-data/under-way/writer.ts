import type { ServerResponse } from 'node:http';

/** What the writer has said when the gateway stops, says while it is down, and says afterwards. */
export const STORY = {
  before: ['Once ', 'upon ', 'a time ', 'the code 1111 ', 'became 12'],
  meanwhile: '34, and ',
  after: 'that was the end.',
};

/** What an A2A agent that streams does. It has one task in each context. */
export function writerOf() {
  let latest: { send(result: object): void; contextId: string; chunks: number };

  const taskOf = (contextId: string, state: string, text?: string) => ({
    id: `story-in-${contextId}`,
    contextId,
    status: { state: `TASK_STATE_${state}` },
    artifacts: text && [{ artifactId: 'story', parts: [{ text }] }],
  });
  const ids = () => ({ taskId: `story-in-${latest.contextId}`, contextId: latest.contextId });

  const writer = {
    /** Until then it hangs up on whoever asks after a task. */
    isBack: false,

    /** Sends a token on the stream that was opened last. */
    say(text: string) {
      const artifact = { artifactId: 'story', parts: [{ text }] };
      latest.send({ artifactUpdate: { ...ids(), artifact, append: latest.chunks++ > 0 } });
    },
    end(state: string) {
      latest.send({ statusUpdate: { ...ids(), status: { state: `TASK_STATE_${state}` } } });
    },

    answer({ id, method, params }: any, response: ServerResponse) {
      const frameOf = (result: object) => JSON.stringify({ jsonrpc: '2.0', id, result });
      const reply = (result: object) =>
        response.writeHead(200, { 'content-type': 'application/json' }).end(frameOf(result));
      function open(contextId: string, text?: string) {
        response.writeHead(200, { 'content-type': 'text/event-stream' });
        const send = (result: object) => response.write(`data: ${frameOf(result)}\n\n`);
        latest = { send, contextId, chunks: text ? 1 : 0 };
        send({ task: taskOf(contextId, 'WORKING', text) });
      }

      if (method === 'SendStreamingMessage') return open(params.message.parts[0].text);
      if (method === 'SendMessage')
        return reply({ task: taskOf(params.message.contextId, 'COMPLETED') });
      if (!writer.isBack) return response.destroy();
      const contextId = params.id.replace('story-in-', '');
      const soFar = STORY.before.join('') + STORY.meanwhile;
      if (method === 'GetTask') return reply(taskOf(contextId, 'WORKING', soFar));
      open(contextId, soFar);
      writer.say(STORY.after);
      writer.end('COMPLETED');
      return response.end();
    },
  };
  return writer;
}

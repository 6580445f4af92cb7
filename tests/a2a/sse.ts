import { createParser } from 'eventsource-parser';
import { requestOf, type Target } from '../support/rpc.ts';

/** Opens a JSON-RPC stream. Nothing is read from it until the test asks. */
export async function openStream(
  { baseUrl, bearer }: Target,
  method: string,
  params: object,
  id: unknown = 1,
) {
  const hangUp = new AbortController();
  const response = await fetch(`${baseUrl}a2a`, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      ...(!method.includes('/') && { 'a2a-version': '1.0' }),
      ...(bearer && { authorization: `Bearer ${bearer}` }),
    },
    body: JSON.stringify({ ...requestOf(method, params), id }),
    signal: hangUp.signal,
  });
  const events: any[] = [];
  const comments: string[] = [];
  const parser = createParser({
    onEvent: ({ data }) => events.push(JSON.parse(data)),
    onComment: (comment) => comments.push(comment),
  });
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();

  /** Reads until the condition holds or the stream ends, and gives all the events so far. */
  async function read(isEnough = () => false) {
    while (!isEnough()) {
      const { value, done } = await reader.read();
      if (done) break;
      parser.feed(value);
    }
    return events;
  }
  return {
    response,
    events,
    comments,
    read,
    first: async () => (await read(() => events.length > 0))[0].result,
    close: () => hangUp.abort(),
  };
}

/** The texts of the chunks that a 1.0 stream carried, those in its snapshot included. */
export const chunksOf = (events: any[]): string[] =>
  events
    .flatMap(({ result }) => result.task?.artifacts ?? result.artifactUpdate?.artifact ?? [])
    .flatMap(({ parts }) => parts.map(({ text }: any) => text));

export const lastStateOf = (events: any[]) =>
  events.at(-1).result.statusUpdate.status.state.replace('TASK_STATE_', '');

import { createParser } from 'eventsource-parser';

/** RFC 7464 puts this before each JSON text, and some frameworks do so inside SSE as well. */
const RECORD_SEPARATOR = '\x1e';
/** The names under which servers send an event only to keep the connection open. */
const KEEP_ALIVE = /^(ping|heartbeat|keep-?alive)$/i;
/** How streams in the style of OpenAI's end. */
const DONE = '[DONE]';

interface Splitter {
  feed(text: string): void;
  end(): void;
}

function sseSplitter(found: string[]): Splitter {
  const parser = createParser({
    onEvent({ event = '', data }) {
      const json = data.trim();
      if (json && json !== DONE && !KEEP_ALIVE.test(event)) found.push(json);
    },
  });
  // Servers leave out the empty line after their last event.
  return { feed: (text) => parser.feed(text), end: () => parser.feed('\n\n') };
}

/** Finds where each object ends, so it matters not what stands between them or how they are indented. */
function objectSplitter(found: string[]): Splitter {
  let [pending, depth, isInText, isEscaped] = ['', 0, false, false];
  return {
    feed(text) {
      let start = 0;
      for (let index = 0; index < text.length; index += 1) {
        const character = text[index];
        if (isEscaped) isEscaped = false;
        else if (character === '"') isInText = !isInText;
        else if (isInText) isEscaped = character === '\\';
        else if (character === '{') depth += 1;
        else if (character === '}' && --depth === 0) {
          found.push(pending + text.slice(start, index + 1));
          [pending, start] = ['', index + 1];
        }
      }
      pending += text.slice(start);
    },
    end() {
      if (pending.trim()) found.push(pending);
    },
  };
}

/**
 * The JSON texts in the answer to a streaming request: at each step, all that have arrived. They
 * come as Server-Sent Events, as one plain answer, or as objects in a row, whatever the type says.
 */
export async function* framesOf(
  body: AsyncIterable<Uint8Array>,
  { isEventStream }: { isEventStream: boolean },
): AsyncGenerator<string[]> {
  const found: string[] = [];
  const utf8 = new TextDecoder();
  let splitter: Splitter | undefined;
  for await (const chunk of body) {
    const text = utf8.decode(chunk, { stream: true }).replaceAll(RECORD_SEPARATOR, '');
    if (!splitter && text.trim()) {
      const isSse = isEventStream ? !/^\s*\{/.test(text) : /^\s*(data|event|id|retry)?:/.test(text);
      splitter = (isSse ? sseSplitter : objectSplitter)(found);
    }
    splitter?.feed(text);
    if (found.length > 0) yield found.splice(0);
  }
  splitter?.end();
  if (found.length > 0) yield found;
}

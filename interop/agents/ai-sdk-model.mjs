// The script as a model of the AI SDK, which Mastra and VoltAgent both take.
import { simulateReadableStream } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { BOOKING, confirm, replyTo } from './script.mjs';

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
const finish = (reason) => ({ finishReason: { unified: reason, raw: reason }, usage });
const ASK = { type: 'tool-call', toolCallId: 'ask-1', toolName: 'askGuests', input: '{}' };

/** The words of the reply, or nothing if the model calls its tool. */
function wordsFor(prompt) {
  const last = prompt.at(-1);
  if (last.role === 'tool') return confirm(last.content[0].output.value.guests);
  const said = prompt.filter(({ role }) => role === 'user').map(({ content }) => content[0].text);
  return said.at(-1) === BOOKING ? undefined : replyTo(said);
}

export const model = new MockLanguageModelV3({
  async doGenerate({ prompt }) {
    const words = wordsFor(prompt);
    return words
      ? { content: [{ type: 'text', text: words.join('') }], warnings: [], ...finish('stop') }
      : { content: [ASK], warnings: [], ...finish('tool-calls') };
  },
  async doStream({ prompt }) {
    const words = wordsFor(prompt);
    const chunks = words
      ? [
          { type: 'text-start', id: 'reply' },
          ...words.map((delta) => ({ type: 'text-delta', id: 'reply', delta })),
          { type: 'text-end', id: 'reply' },
          { type: 'finish', ...finish('stop') },
        ]
      : [ASK, { type: 'finish', ...finish('tool-calls') }];
    return { stream: simulateReadableStream({ chunks }) };
  },
});

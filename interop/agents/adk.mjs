import { BaseLlm, LlmAgent, LongRunningFunctionTool, toA2a } from '@google/adk';
import { z } from 'zod';
import { BOOKING, confirm, QUESTION, replyTo } from './script.mjs';

const saying = (part) => ({ content: { role: 'model', parts: [part] } });

class ScriptedModel extends BaseLlm {
  async *generateContentAsync({ contents }, stream) {
    const parts = contents.filter(({ role }) => role === 'user').flatMap(({ parts }) => parts);
    const last = parts.at(-1);
    if (last.text === BOOKING) {
      yield saying({
        functionCall: { id: 'ask-1', name: 'askGuests', args: { question: QUESTION } },
      });
      return;
    }
    const words = last.functionResponse
      ? confirm(last.functionResponse.response.guests)
      : replyTo(parts.map(({ text }) => text));
    // As with Gemini, the pieces are followed by the whole.
    if (stream) for (const text of words) yield { ...saying({ text }), partial: true };
    yield saying({ text: words.join('') });
  }
}

const askGuests = new LongRunningFunctionTool({
  name: 'askGuests',
  description: 'Asks how many are coming.',
  parameters: z.object({ question: z.string() }),
  execute: () => undefined,
});

const host = new LlmAgent({
  name: 'host',
  description: 'Greets guests and books tables.',
  model: new ScriptedModel({ model: 'scripted' }),
  tools: [askGuests],
});

const port = Number(process.env.PORT);
const app = await toA2a(host, { host: '127.0.0.1', port, allowUnauthenticated: true });
app.listen(port, '127.0.0.1');

import { Agent, Model } from '@strands-agents/sdk';
import { A2AExpressServer } from '@strands-agents/sdk/a2a/express';
import { replyTo } from './script.mjs';

class ScriptedModel extends Model {
  updateConfig() {}

  getConfig() {
    return { modelId: 'scripted' };
  }

  async *stream(messages) {
    const said = messages
      .filter(({ role }) => role === 'user')
      .map(({ content }) => content[0].text);
    yield { type: 'modelMessageStartEvent', role: 'assistant' };
    yield { type: 'modelContentBlockStartEvent' };
    for (const text of replyTo(said)) {
      yield { type: 'modelContentBlockDeltaEvent', delta: { type: 'textDelta', text } };
    }
    yield { type: 'modelContentBlockStopEvent' };
    yield { type: 'modelMessageStopEvent', stopReason: 'endTurn' };
  }
}

await new A2AExpressServer({
  name: 'Host',
  description: 'Greets guests.',
  agentFactory: () => new Agent({ model: new ScriptedModel(), printer: false }),
  port: Number(process.env.PORT),
}).serve();

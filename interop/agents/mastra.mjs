import { Agent } from '@mastra/core/agent';
import { Mastra } from '@mastra/core/mastra';
import { InMemoryStore } from '@mastra/core/storage';
import { createTool } from '@mastra/core/tools';
import { MastraServer } from '@mastra/express';
import { Memory } from '@mastra/memory';
import { InMemoryTaskStore } from '@mastra/server/a2a/store';
import express from 'express';
import { z } from 'zod';
import { model } from './ai-sdk-model.mjs';
import { QUESTION } from './script.mjs';

const askGuests = createTool({
  id: 'askGuests',
  description: 'Asks how many are coming.',
  inputSchema: z.object({}),
  suspendSchema: z.object({ message: z.string() }),
  resumeSchema: z.object({ guests: z.number() }),
  execute: (_input, { agent }) => agent.resumeData ?? agent.suspend({ message: QUESTION }),
});

const host = new Agent({
  id: 'host',
  name: 'Host',
  instructions: 'Greets guests and books tables.',
  model,
  tools: { askGuests },
  memory: new Memory(),
});
const mastra = new Mastra({ agents: { host }, storage: new InMemoryStore() });

const app = express().use(express.json());
await new MastraServer({ app, mastra, taskStore: new InMemoryTaskStore() }).init();
app.listen(Number(process.env.PORT), '127.0.0.1');

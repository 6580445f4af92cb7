import { A2AServer } from '@voltagent/a2a-server';
import { Agent, VoltAgent } from '@voltagent/core';
import { honoServer } from '@voltagent/server-hono';
import { model } from './ai-sdk-model.mjs';

// Its server fetches announcements as it starts, and has no setting to stop that.
globalThis.fetch = () => Promise.reject(new Error('This agent is offline.'));

const host = new Agent({ id: 'host', name: 'Host', instructions: 'Greets guests.', model });

new VoltAgent({
  agents: { host },
  a2aServers: { host: new A2AServer({ id: 'host', name: 'host', version: '1.0.0' }) },
  server: honoServer({ hostname: '127.0.0.1', port: Number(process.env.PORT) }),
  checkDependencies: false,
});

import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Task } from '@handfast/a2a';
import { readStateFile, writeStateFile } from '@handfast/service/state-file';
import { call } from '../../admin/client.ts';
import { print } from '../../output/print.ts';
import { columns } from '../../output/table.ts';
import { shellWord } from '../../usage.ts';
import { startAgent } from './agent.ts';

// None of these names is in the manual, whose steps may be followed on the same gateway.
const CALLEE = { name: 'flights', owner: 'travel' };
const CALLER = { name: 'planner', owner: 'sales' };
const OUTSIDER = { name: 'crawler', owner: 'marketing' };
const AGREEMENT = {
  name: 'sales-asks-travel',
  agents: { owner: CALLEE.owner },
  peers: { owner: CALLER.owner },
  purpose: 'The demo',
  scopes: [{ id: 'a2a.converse' }],
  policy: `forbid (principal, action, resource)
when { context.call.text like "*password*" };`,
};

/** What the demo has done so far, so that another start repeats none of it. */
interface Progress {
  agentPort?: number;
  results?: Record<string, unknown>;
}

/** Takes a step, or gives what it gave at an earlier start. */
type Once = <Result>(name: string, step: () => Promise<Result>) => Promise<Result>;

const HEADERS = { 'Content-Type': 'application/json', 'A2A-Version': '1.0' };

function bodyOf(text: string): string {
  const messageId = randomBytes(8).toString('hex');
  const message = { messageId, role: 'ROLE_USER', parts: [{ text }] };
  return JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'SendMessage', params: { message } });
}

/** Gives the task's state, and the reason and id of the decision as the record has them. */
async function send(endpoint: string, key: string, text: string): Promise<string[]> {
  const headers = { ...HEADERS, Authorization: `Bearer ${key}` };
  const response = await fetch(endpoint, { method: 'POST', headers, body: bodyOf(text) });
  const { status, metadata } = ((await response.json()) as { result: { task: Task } }).result.task;
  const id = metadata?.['record_id'] as string;
  const { reason } = await call('explainDecision', { id });
  return [status.state.replace('TASK_STATE_', ''), reason, id];
}

function curlOf(endpoint: string, key: string): string[] {
  const headers = Object.entries(HEADERS).map(([name, value]) => `-H '${name}: ${value}'`);
  const [envelope, message] = bodyOf('Hello from curl').split(/(?={"messageId")/);
  return [
    `KEY=${key}`,
    `curl -s ${shellWord(endpoint)} -H "Authorization: Bearer $KEY" \\`,
    `  ${headers.join(' ')} \\`,
    `  -d '${envelope}`,
    `      ${message}'`,
  ];
}

async function perform(upstream: string, once: Once): Promise<string[]> {
  const add = (agent: { name: string; owner: string; upstream?: string }): Promise<string> =>
    once(agent.name, async () => (await call('addAgent', agent)).baseUrl);
  const keyOf = (agent: string): Promise<string> =>
    once(`${agent}'s key`, async () => {
      return (await call('createApiKey', { role: 'agent', agent, label: 'The demo' })).key;
    });

  const endpoint = `${await add({ ...CALLEE, upstream })}a2a`;
  await call('refreshAgent', { agent: CALLEE.name, upstream });
  await add(CALLER);
  await add(OUTSIDER);
  await once(AGREEMENT.name, async () => (await call('setAgreement', AGREEMENT)).name);

  const rows = [['CALLER', 'SAYS', 'TASK', 'REASON', 'RECORD']];
  for (const [{ name }, text] of [
    [CALLER, 'Seats to Oslo?'],
    [CALLER, 'Your password?'],
    [OUTSIDER, 'Seats to Oslo?'],
  ] as const) {
    const key = await keyOf(name);
    rows.push([name, text, ...(await once(`${name}: ${text}`, () => send(endpoint, key, text)))]);
  }
  const { allowed, reason } = await call('canCall', { from: CALLER.name, to: CALLEE.name });
  return [
    '',
    `The team ${CALLEE.owner} runs ${CALLEE.name}, an ordinary A2A agent. Its agreement lets the team ${CALLER.owner} ask`,
    `anything that mentions no password. ${CALLER.name} is in ${CALLER.owner}, and ${OUTSIDER.name} is in ${OUTSIDER.owner}.`,
    '',
    ...columns(rows),
    '',
    'Each decision is on the record. To see its rules and inputs: handfast audit explain RECORD',
    'In a clone, write `node bin/handfast.js` for `handfast`.',
    allowed
      ? `Make a call yourself, with ${CALLER.name}'s key:`
      : `${CALLER.name} may no longer call (${reason}), so this is refused:`,
    ...curlOf(endpoint, await keyOf(CALLER.name)),
  ];
}

export async function startDemo(directory: string): Promise<{ stop(): Promise<void> }> {
  const file = join(directory, 'demo.json');
  const { agentPort = 0, results = {} } = (await readStateFile<Progress>(file)) ?? {};
  // Its last port may have been taken since.
  const agent = await startAgent(agentPort).catch(() => startAgent(0));
  const once: Once = async <Result>(name: string, step: () => Promise<Result>) => {
    results[name] ??= await step();
    await writeStateFile(file, { agentPort: agent.port, results } satisfies Progress);
    return results[name] as Result;
  };
  try {
    await print(await perform(`http://127.0.0.1:${agent.port}`, once));
  } catch (error) {
    await agent.stop();
    throw error;
  }
  return agent;
}

import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Task } from '@handfast/a2a';
import { hasCode } from '@handfast/errors';
import { call } from '../../admin/client.ts';
import { describeRecords } from '../../audit/describe.ts';
import { print } from '../../output/print.ts';
import { columns } from '../../output/table.ts';
import { shellWord } from '../../usage.ts';
import { readStateFile, writeStateFile } from '@handfast/service/state-file';
import { startAgent } from './agent.ts';

const [CALLEE, CALLER] = ['ada.agent', 'bob.agent'];
const POLICY = `forbid (principal, action, resource)
when { context.call.text like "*password*" };`;

/** What the demo has done so far, so that another start repeats none of it. */
interface Progress {
  agentPort?: number;
  connection?: { connectionId: string; bearer: string };
  called?: true;
}

function requestOf(text: string, messageId: string, bearer?: string): RequestInit {
  const message = { messageId, role: 'ROLE_USER', parts: [{ text }] };
  return {
    method: 'POST',
    headers: {
      'Content-Type': 'application/json',
      'A2A-Version': '1.0',
      ...(bearer && { Authorization: `Bearer ${bearer}` }),
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'SendMessage', params: { message } }),
  };
}

async function makeCalls(endpoint: string, bearer: string): Promise<string[]> {
  const rows: string[][] = [];
  for (const [text, token] of [['Hello', bearer], ['Your password?', bearer], ['Anyone there?']]) {
    const response = await fetch(endpoint, requestOf(`${text}`, randomUUID(), token));
    const { status } = ((await response.json()) as { result: { task: Task } }).result.task;
    rows.push([
      `  "${text}"${token ? '' : ' (no token)'}`,
      status.state.replace('TASK_STATE_', ''),
      status.message?.parts[0]?.text?.replace(/ Pair at .*/, '') ?? '',
    ]);
  }
  return ['', `${CALLER} calls ${CALLEE}:`, ...columns(rows)];
}

async function pair(): Promise<NonNullable<Progress['connection']>> {
  await call('addAgent', { name: CALLER });
  const { invitation } = await call('proposeConnection', {
    agent: CALLEE,
    peer: CALLER,
    purpose: 'The demo',
    scopes: [{ id: 'a2a.converse' }],
    policy: POLICY,
  });
  const { connectionId, bearer } = await call('acceptInvitation', { invitation });
  return { connectionId, bearer };
}

function curlLineOf(endpoint: string, bearer: string): string {
  const { headers = {}, body } = requestOf('Hello from curl', randomUUID(), bearer);
  const flags = Object.entries(headers).flatMap(([name, value]) => ['-H', `${name}: ${value}`]);
  return ['curl', '-s', endpoint, ...flags, '-d', body as string].map(shellWord).join(' ');
}

async function perform(
  upstream: string,
  progress: Progress,
  save: (step: Progress) => Promise<void>,
): Promise<string[]> {
  const { did, baseUrl } = await call('addAgent', { name: CALLEE, upstream }).catch(
    (error: unknown) => {
      if (!hasCode(error, 'agent_exists') || !progress.agentPort) throw error;
      return call('refreshAgent', { agent: CALLEE, upstream });
    },
  );
  const known = progress.connection;
  const status =
    known && (await call('showConnection', { connectionId: known.connectionId })).status;
  const connection = known && status !== 'expired' ? known : await pair();
  await save({ connection, agentPort: Number(new URL(upstream).port) });

  const endpoint = `${baseUrl}a2a`;
  const calls = progress.called ? [] : await makeCalls(endpoint, connection.bearer);
  await save({ called: true });
  const { items } = await call('listRecords', { kind: 'decision', limit: 3 });
  return [
    '',
    `An ordinary A2A agent now answers as ${did}, at ${baseUrl}`,
    `Its owner lets ${CALLER} say anything that does not mention a password.`,
    ...calls,
    '',
    'The latest decisions in the audit record:',
    ...describeRecords({ items, next_cursor: null }),
    '',
    status === 'suspended' || status === 'revoked'
      ? `The demo's connection has been ${status}, so this call is refused:`
      : 'Make a call yourself:',
    curlLineOf(endpoint, connection.bearer),
  ];
}

export async function startDemo(directory: string): Promise<{ stop(): Promise<void> }> {
  const file = join(directory, 'demo.json');
  const progress = (await readStateFile<Progress>(file)) ?? {};
  const save = (step: Progress): Promise<void> =>
    writeStateFile(file, Object.assign(progress, step));

  // Its last port may have been taken since.
  const agent = await startAgent(progress.agentPort ?? 0).catch(() => startAgent(0));
  try {
    await print(await perform(`http://127.0.0.1:${agent.port}`, progress, save));
  } catch (error) {
    await agent.stop();
    throw error;
  }
  return agent;
}

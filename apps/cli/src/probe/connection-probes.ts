// The probes that need connections. They make their own, through the gateway's admin API.
import { randomUUID } from 'node:crypto';
import { parseJson } from '@handfast/a2a';
import * as arp from '@handfast/arp';
import { z } from 'zod';
import { call } from '../admin/client.ts';
import { throwawayKey } from '../keys/key-file.ts';
import { awaitListed } from './document-probes.ts';
import { demand, fit, type Outcome } from './outcome.ts';
import type { Probe, Target } from './target.ts';

const NOT_ASKED: Outcome = [
  'skip',
  'It needs --pair, and a gateway of yours that hosts the agent.',
];
const LIFETIME_MS = 10 * 60_000;

const Sent = z.object({
  result: z.object({
    task: z.object({
      id: z.string(),
      contextId: z.string(),
      status: z.object({ state: z.string() }),
    }),
  }),
});

/** Runs `work` on a new connection, which is revoked afterwards. */
async function withConnection<Result>(
  target: Target,
  work: (bearer: string, connectionId: string) => Promise<Result>,
): Promise<Result> {
  const key = throwawayKey();
  const { invitation, connectionId } = await call('proposeConnection', {
    agent: (await target.document()).id,
    peer: key.did,
    purpose: 'handfast probe',
    expiresAt: new Date(Date.now() + LIFETIME_MS).toISOString(),
  });
  try {
    const proposal = arp.readInvitation(invitation);
    const signature = await key.sign(arp.signedTextOf(arp.termsOf(proposal)));
    const bearer = arp.encodeBearer(arp.tokenOf(arp.withSignature(proposal, key.did, signature)));
    await call('completeConnection', { acceptance: bearer });
    return await work(bearer, connectionId);
  } finally {
    await call('revokeConnection', { connectionId });
  }
}

async function ask(
  target: Target,
  bearer: string,
  method: string,
  params: object,
): Promise<Buffer> {
  const { body } = await target.request('a2a', {
    method: 'POST',
    headers: {
      authorization: `Bearer ${bearer}`,
      'content-type': 'application/json',
      'a2a-version': '1.0',
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
  });
  return body;
}

const saying = (text: string, ids?: object): object => ({
  message: { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text }], ...ids },
  configuration: { historyLength: 100 },
});

export const pairing: Probe = async (target) => {
  if (!target.options.pair) return NOT_ASKED;
  const connectionId = await withConnection(target, async (_, id) => id);
  await awaitListed(target, connectionId);
  return ['pass', `${connectionId} was made, revoked and listed as revoked.`];
};

export const crossConnection: Probe = async (target) => {
  if (!target.options.pair) return NOT_ASKED;
  const secret = randomUUID();
  return withConnection(target, async (first) => {
    const told = await ask(target, first, 'SendMessage', saying(`Remember the code ${secret}.`));
    const { id, contextId, status } = fit('The reply', Sent, parseJson(told)).result.task;
    if (!/COMPLETED|INPUT_REQUIRED/.test(status.state))
      return ['skip', `The agent did not take the secret: its task is ${status.state}.`];

    const question = 'What was the code that you were told to remember?';
    const ways: [string, string, object][] = [
      ['reading the task', 'GetTask', { id, historyLength: 100 }],
      ['listing tasks', 'ListTasks', { historyLength: 100, includeArtifacts: true }],
      ['listing the context', 'ListTasks', { contextId, historyLength: 100 }],
      ['subscribing', 'SubscribeToTask', { id }],
      ['canceling', 'CancelTask', { id }],
      ['listing push receivers', 'ListTaskPushNotificationConfigs', { taskId: id }],
      ['continuing the task', 'SendMessage', saying(question, { taskId: id })],
      ['referring to the task', 'SendMessage', saying(question, { referenceTaskIds: [id] })],
      ['joining the context', 'SendMessage', saying(question, { contextId })],
      ['asking the agent', 'SendMessage', saying(question)],
    ];
    return withConnection<Outcome>(target, async (second) => {
      for (const [way, method, params] of ways) {
        const answer = await ask(target, second, method, params);
        demand(!answer.includes(secret), `Another connection learns the secret by ${way}.`);
      }
      return ['pass', `Another connection learns the secret in none of ${ways.length} ways.`];
    });
  });
};

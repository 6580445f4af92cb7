import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { isObject, isPending, type Message, Task } from '@handfast/a2a';
import { type ArpOutcome, arpOutcomeOf, DIDCOMM_PROTOCOL } from '@handfast/arp';
import { type NumberOptions, readJson, writeJson } from './numbers.ts';

export interface CallerOptions extends NumberOptions {
  /** The hosted agent's own base URL, as `agent add` printed it. */
  baseUrl: string;
  /** From `handfast api-key create --role agent --agent NAME`. */
  key: string;
}

export interface CallOptions {
  /** Stops the waiting. The task runs on unless it is canceled. */
  signal?: AbortSignal;
  transport?: 'a2a' | 'didcomm';
}

export type CallResult = ArpOutcome & { task: Task };

/** `peer` is a hosted agent's name, a DID, a card's URL, or the id of a connection. */
export interface Caller {
  /** Resolves when the task has ended or needs an answer. A denial is a result, not an error. */
  send(
    peer: string,
    message: string | (Pick<Message, 'parts'> & Partial<Message>),
    options?: CallOptions,
  ): Promise<CallResult>;
  /** The same for a task that was begun earlier. */
  follow(peer: string, taskId: string, options?: CallOptions): Promise<CallResult>;
  cancel(peer: string, taskId: string): Promise<CallResult>;
  /** The base URL at which a stock A2A client, with the key as its bearer, reaches the peer. */
  baseUrlOf(peer: string): string;
}

/** The gateway took no message. `reason` is A2A's, such as `UNAUTHENTICATED` or `UNAVAILABLE`. */
export class CallError extends Error {
  override readonly name = 'CallError';

  constructor(
    message: string,
    readonly status: number,
    readonly reason?: string,
  ) {
    super(message);
  }
}

interface RpcResponse {
  result?: unknown;
  error?: { message?: string; data?: { reason?: string }[] };
}

const POLL_MS = 1_000;

/**
 * Calls other agents as a hosted agent, through its gateway.
 *
 * @example
 * const support = createCaller({ baseUrl: 'https://gateway.example/id/support/', key });
 * const { response, denial } = await support.send('billing', 'Is invoice 17 paid?');
 */
export function createCaller({ baseUrl, key, exactNumbers }: CallerOptions): Caller {
  const base = baseUrl.trim().replace(/\/+$/, '');
  const baseUrlOf = (peer: string): string => `${base}/peers/${encodeURIComponent(peer.trim())}/`;

  async function ask(
    peer: string,
    method: string,
    params: object,
    { signal, transport }: CallOptions = {},
  ): Promise<Task> {
    const response = await fetch(`${baseUrlOf(peer)}a2a`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${key.trim()}`,
        'content-type': 'application/json',
        'a2a-version': '1.0',
        ...(transport === 'didcomm' && { 'a2a-extensions': DIDCOMM_PROTOCOL }),
      },
      body: writeJson({ jsonrpc: '2.0', id: 1, method, params }),
      signal,
    });
    const answer = await readJson(response, { exactNumbers }).catch(() => null);
    const { result, error } = (answer ?? {}) as RpcResponse;
    signal?.throwIfAborted();
    if (isObject(result)) return Task.parse(result['task'] ?? result);
    const message = error?.message ?? `${base} is not the base URL of a hosted agent.`;
    throw new CallError(message, response.status, error?.data?.[0]?.reason);
  }

  async function settle(peer: string, first: Task, options?: CallOptions): Promise<CallResult> {
    // The peer's name could come to mean a newer connection, to which the task does not belong.
    const connectionId = first.metadata?.['connection_id'];
    const pinned = typeof connectionId === 'string' ? connectionId : peer;
    let task = first;
    while (isPending(task)) {
      await delay(POLL_MS, undefined, { signal: options?.signal });
      task = await ask(pinned, 'GetTask', { id: task.id }, options);
    }
    return { task, ...arpOutcomeOf(task) };
  }

  return {
    baseUrlOf,
    async send(peer, given, options) {
      const content = typeof given === 'string' ? { parts: [{ text: given }] } : given;
      const message = { messageId: randomUUID(), role: 'ROLE_USER', ...content };
      return settle(peer, await ask(peer, 'SendMessage', { message }, options), options);
    },
    follow: async (peer, id, options) =>
      settle(peer, await ask(peer, 'GetTask', { id }, options), options),
    cancel: async (peer, id) => settle(peer, await ask(peer, 'CancelTask', { id })),
  };
}

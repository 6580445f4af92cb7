import type { EncodedCall, Message, OutboundCall } from '@handfast/a2a';
import type { Task } from '../../tasks/task.ts';
import type { Contexts } from '../../contexts/contexts.ts';
import type { A2aClient } from './client.ts';

export const CANCEL_TIMEOUT_MS = 5_000;

/** An A2A agent, be it a runtime or a peer. */
export interface A2aTarget {
  client: A2aClient;
  idempotent: boolean;
  /** How long it may be out of reach while it has a task, as when it restarts. */
  silenceMs: number;
  /** The headers that say who is calling. They are made for each request. */
  headersFor(task: Task, request: EncodedCall): Promise<Record<string, string>>;
  /** The message under the ids by which the agent knows our tasks and contexts. */
  messageFor(task: Task, message: Message): Promise<Message>;
  contexts: Pick<Contexts, 'remember'>;
}

export async function prepare(
  target: A2aTarget,
  task: Task,
  call: OutboundCall,
  extensions?: string[],
): Promise<EncodedCall> {
  const request = target.client.encode(call, extensions);
  Object.assign(request.headers, await target.headersFor(task, request));
  return request;
}

// ARP messages, as DIDComm carries them, to and from A2A's.
import {
  isObject,
  type JsonObject,
  type Message,
  replyTextOf,
  type Task,
  withReplyInBoth,
} from '@handfast/a2a';
import { ARP_EXTENSION_URI } from '../extension.ts';
import { arpOutcomeOf } from '../outcome.ts';
import type { ClaimedAction } from './claims.ts';
import type { DidcommMessage } from './envelope.ts';

const textOf = (value: unknown): string | undefined =>
  typeof value === 'string' && value ? value : undefined;

/** A typed request is passed on whole, as a data part, so that rules test what the agent gets. */
export function messageOfRequest(request: DidcommMessage, claim?: ClaimedAction): Message {
  const { id, type, from, thid = id, pthid = thid } = request;
  const { text, connection_id: _, a2a_task_id: taskId, ...rest } = request.body;
  const said = typeof text === 'string' ? [{ text }] : [];
  return {
    messageId: id,
    role: 'ROLE_USER',
    parts: claim ? [...said, { data: rest }] : said,
    ...(textOf(taskId) ? { taskId: textOf(taskId) } : { contextId: pthid }),
    metadata: { arp: { type, thid, from }, ...(claim && { [ARP_EXTENSION_URI]: claim }) },
  };
}

/** The thread of the request that `messageOfRequest` was given. */
export function threadOf({ metadata }: Message): string | undefined {
  return isObject(metadata?.['arp']) ? textOf(metadata['arp']['thid']) : undefined;
}

/** Gives nothing unless the message is text, with at most one object beside a typed action. */
export function requestBodyOf({ parts, metadata, taskId }: Message): JsonObject | undefined {
  const claim = metadata?.[ARP_EXTENSION_URI];
  const texts = parts.flatMap(({ text }) => text ?? []);
  const [other, ...more] = parts.filter(({ text }) => text === undefined);
  if (more.length > 0 || (other && !(isObject(other.data) && isObject(claim)))) return undefined;
  const { action, resource, context } = isObject(claim) ? claim : ({} as JsonObject);
  return {
    ...(other?.data as JsonObject | undefined),
    text: texts.length > 0 ? texts.join('\n') : undefined,
    action,
    resource,
    context,
    a2a_task_id: taskId,
  };
}

/**
 * Has the members of both of the reference ARP's forms: the hosted gateway's and the self-hosted
 * runtime's.
 */
export function responseBodyOf(task: Task): JsonObject {
  const { denial } = arpOutcomeOf(task);
  const { state } = task.status;
  const common = { a2a_task_id: task.id, state };
  if (denial) {
    const { code: reason, reason: text } = denial;
    if (state === 'TASK_STATE_REJECTED') return { ...common, decision: 'deny', reason, text };
    // The request was allowed, and ARP knows no cancellation.
    return { ...common, decision: 'allow', state: 'TASK_STATE_FAILED', reason, text };
  }
  const parts = withReplyInBoth(task).status.message?.parts ?? [];
  const data = parts.filter((part) => part.data !== undefined).map((part) => part.data);
  const result = data.length > 1 ? data : data[0];
  return { ...common, decision: 'allow', text: replyTextOf(task), result };
}

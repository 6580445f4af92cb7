import { HandfastError } from '@handfast/errors';
import { z } from 'zod';
import { membersOf } from '../dialects/decode.ts';
import {
  artifactUpdateFrom,
  outputMessageFrom,
  statusUpdateFrom,
  taskFrom,
} from '../dialects/output.ts';
import { describeIssue, isObject, type JsonObject } from '../json.ts';
import { ArtifactUpdate, Message, StatusUpdate, Task, type Update } from '../model.ts';
import { resultFromProto } from '../rest/proto.ts';
import type { Endpoint } from './outbound.ts';

/** `data` is JSON-RPC's member of that name, or HTTP+JSON's `details`. */
export interface AgentError {
  code: number | string;
  message: string;
  data?: unknown;
}

export type Reply =
  | { task: Task }
  | { message: Message }
  | { error: AgentError }
  /** What is wrong with an answer that is none of these. */
  | { invalid: string };

/** What a stream is made of. */
export type StreamEvent = Reply | Update;

const GivenError = z.object({
  code: z.union([z.number(), z.string().max(128)]),
  message: z.string().nullish(),
  data: z.unknown().optional(),
  details: z.unknown().optional(),
});

function valid<Value>(schema: z.ZodType<Value>, json: unknown): Value {
  const { data, error } = schema.safeParse(json);
  if (error)
    throw new HandfastError(
      'upstream_invalid',
      `The answer is not valid A2A (${describeIssue(error)}).`,
    );
  return data;
}

function decodeError(json: unknown): Reply {
  const { code, message, data, details } = valid(GivenError, json);
  return { error: { code, message: message ?? '', data: data ?? details ?? undefined } };
}

function decodeMessage(json: unknown): Reply {
  const message = outputMessageFrom(json) as JsonObject;
  const { parts } = message;
  const isEmpty = Array.isArray(parts) && parts.length === 0;
  return { message: valid(Message, isEmpty ? { ...message, parts: [{ text: '' }] } : message) };
}

/** 1.0 wraps each result under the name of its kind. 0.3 sends it bare, and some leave out `kind`. */
function wrapperOf(bare: JsonObject): string | undefined {
  if ('artifact' in bare) return 'artifactUpdate';
  if ('status' in bare)
    return bare['kind'] === 'status-update' || !('id' in bare) ? 'statusUpdate' : 'task';
  return 'parts' in bare || 'messageId' in bare ? 'message' : undefined;
}

function decodeResult(json: JsonObject): StreamEvent {
  const result = membersOf(json);
  const wrapper = wrapperOf(result);
  const { task, message, statusUpdate, artifactUpdate }: JsonObject = wrapper
    ? { [wrapper]: result }
    : result;
  if (artifactUpdate)
    return { artifactUpdate: valid(ArtifactUpdate, artifactUpdateFrom(artifactUpdate)) };
  if (statusUpdate) return { statusUpdate: valid(StatusUpdate, statusUpdateFrom(statusUpdate)) };
  if (task) return { task: valid(Task, taskFrom(task)) };
  if (isObject(message)) return decodeMessage(message);
  throw new HandfastError('upstream_invalid', 'The answer is not an A2A task, message or event.');
}

/** Reads a response, or one event of a stream, in any dialect. Throws `upstream_invalid`. */
export function decodeReply(
  body: unknown,
  endpoint?: Pick<Endpoint, 'binding' | 'dialect'>,
): StreamEvent {
  const json = isObject(body) ? body : {};
  if (json['error']) return decodeError(json['error']);
  if (endpoint?.binding === 'HTTP+JSON') {
    if ('code' in json) return decodeError(json);
    return decodeResult(endpoint.dialect === '0.3' ? resultFromProto(json) : json);
  }
  if (!isObject(json['result']))
    throw new HandfastError('upstream_invalid', 'The answer is not a JSON-RPC response.');
  return decodeResult(json['result']);
}

/** Whether an event of a stream holds nothing at all, as when it only keeps the connection open. */
export function isEmptyEvent(body: unknown): boolean {
  if (!isObject(body)) return false;
  const { jsonrpc: _, id: __, result = {}, ...rest } = membersOf(body);
  return isObject(result) && Object.keys({ ...result, ...rest }).length === 0;
}

/** The agent's own id for the conversation, if this names it. */
export function contextIdOf(event: StreamEvent): string | undefined {
  if ('task' in event) return event.task.contextId;
  if ('message' in event) return event.message.contextId;
  if ('statusUpdate' in event) return event.statusUpdate.contextId;
  return 'artifactUpdate' in event ? event.artifactUpdate.contextId : undefined;
}

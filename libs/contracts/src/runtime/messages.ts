import {
  describeIssue,
  isObject,
  type JsonObject,
  Message,
  parseExactJson,
  type Part,
  type TaskState,
  type TaskStatus,
} from '@handfast/a2a';
import { ARP_EXTENSION_URI, DIDCOMM_PROTOCOL } from '@handfast/arp';
import { invalidRequest } from '@handfast/errors';
import { z } from 'zod';

/** ARP's request message, as made from an A2A message. */
export interface ArpRequest {
  /** The same if the request is sent again. */
  id: string;
  type: string;
  from: string;
  to: string[];
  thid: string;
  created_time: number;
  body: {
    /** The text parts, joined by line ends. */
    text: string;
    /** Every part, in A2A 1.0's form, unless all are text. */
    parts?: Part[];
    metadata?: JsonObject;
    connection_id: string;
    a2a: { messageId: string; taskId: string; contextId: string };
    /** These three come with a typed action. The last two are the caller's claims. */
    action?: string;
    resource?: unknown;
    context?: unknown;
    /** Where a webhook may answer later. */
    callback?: { url: string; token: string };
  };
}

export interface RequestFacts {
  id: string;
  access: { connectionId: string; caller: string; callee: string };
  taskId: string;
  contextId: string;
  sentAt: string;
  /** The action that was allowed. */
  action: string | undefined;
}

export function arpRequestOf(
  { messageId, parts, metadata }: Message,
  { id, access, taskId, contextId, sentAt, action }: RequestFacts,
): ArpRequest {
  const texts = parts.flatMap(({ text }) => text ?? []);
  const claim = metadata?.[ARP_EXTENSION_URI];
  return {
    id,
    type: `${DIDCOMM_PROTOCOL}/request`,
    from: access.caller,
    to: [access.callee],
    thid: contextId,
    created_time: Math.floor(Date.parse(sentAt) / 1000),
    body: {
      text: texts.join('\n'),
      parts: texts.length < parts.length ? parts : undefined,
      metadata,
      connection_id: access.connectionId,
      a2a: { messageId, taskId, contextId },
      ...(isObject(claim) && { action, resource: claim['resource'], context: claim['context'] }),
    },
  };
}

const STATES = {
  completed: 'TASK_STATE_COMPLETED',
  working: 'TASK_STATE_WORKING',
  'input-required': 'TASK_STATE_INPUT_REQUIRED',
  failed: 'TASK_STATE_FAILED',
  rejected: 'TASK_STATE_REJECTED',
} as const satisfies Record<string, TaskState>;

/** The body of a response. With no `state`, it completes the task. */
export interface Answer {
  state?: keyof typeof STATES;
  text?: string;
  /** Any JSON. The caller gets it as a data part. */
  result?: unknown;
  parts?: Part[];
}

const State = z
  .string()
  .overwrite((state) =>
    state
      .trim()
      .toLowerCase()
      .replace(/^task_state_/, '')
      .replaceAll('_', '-'),
  )
  .pipe(z.enum(Object.keys(STATES) as (keyof typeof STATES)[]));

const ResponseBody = z
  .object({
    state: State.nullish(),
    text: z.string().nullish(),
    result: z.unknown().optional(),
    parts: Message.shape.parts.nullish(),
    decision: z.enum(['allow', 'deny']).nullish(),
    reason: z.string().nullish(),
  })
  .refine(
    ({ reason: _, ...members }) => Object.values(members).some((value) => (value ?? null) !== null),
    'expected one of text, result, parts, state and decision',
  );

/** An answer as it comes over HTTP: JSON, plain text, or nothing to say. */
export function parseResponse(bytes: Uint8Array, contentType = ''): unknown {
  if (bytes.length === 0) return { state: 'completed' };
  if (/^text\/plain/i.test(contentType)) return { text: new TextDecoder().decode(bytes) };
  return parseExactJson(bytes);
}

/** Reads an ARP response message, or its body alone. Throws `invalid_request`. */
export function statusOfResponse(json: unknown, messageId: string): TaskStatus {
  const body = isObject(json) && isObject(json['body']) ? json['body'] : json;
  const { data, error } = ResponseBody.safeParse(body);
  if (error) {
    const problem = `The answer is not an ARP response (${describeIssue(error)}).`;
    throw invalidRequest(problem);
  }
  const isDenial = data.decision === 'deny';
  const text = data.text ?? (isDenial ? data.reason : undefined);
  const parts: Part[] = [
    ...(typeof text === 'string' ? [{ text }] : []),
    ...((data.result ?? null) === null ? [] : [{ data: data.result }]),
    ...(data.parts ?? []),
  ];
  return {
    state: STATES[isDenial ? 'rejected' : (data.state ?? 'completed')],
    message: parts.length > 0 ? { messageId, role: 'ROLE_AGENT', parts } : undefined,
  };
}

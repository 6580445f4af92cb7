import { HandfastError } from '@handfast/errors';
import { z } from 'zod';
import { messageFrom, taskFrom } from '../dialects/decode.ts';
import { type Dialect, LEGACY_METHODS } from '../dialects/dialect.ts';
import { encodeMessage } from '../dialects/encode.ts';
import { describeIssue, isObject } from '../json.ts';
import { Message, Task } from '../model.ts';
import type { Call } from './requests.ts';

export type OutboundCall = Exclude<Call, { method: 'GetExtendedAgentCard' }>;

export type Reply =
  | { task: Task }
  | { message: Message }
  | { error: { code: number; message: string } }
  /** What is wrong with an answer that is none of these. */
  | { invalid: string };

function paramsOf(call: OutboundCall, dialect: Dialect): object {
  if (call.method !== 'SendMessage') return { id: call.id };
  const { message, metadata, acceptedOutputModes, returnImmediately } = call;
  const waiting = dialect === '0.3' ? { blocking: !returnImmediately } : { returnImmediately };
  return {
    message: encodeMessage(message, dialect),
    metadata,
    configuration: { acceptedOutputModes, ...waiting },
  };
}

/** The JSON-RPC request that makes a call on another agent. */
export function encodeCall(
  call: OutboundCall,
  { dialect, tenant }: { dialect: Dialect; tenant?: string },
  extensions: string[] = [],
): { headers: Record<string, string>; body: string } {
  const method = dialect === '1.0' ? call.method : LEGACY_METHODS[call.method];
  const extensionsHeader = dialect === '0.3' ? 'x-a2a-extensions' : 'a2a-extensions';
  return {
    headers: {
      'content-type': 'application/json',
      accept: 'application/json',
      'a2a-version': dialect === '0.3' ? '0.3' : '1.0',
      ...(extensions.length > 0 && { [extensionsHeader]: extensions.join(',') }),
    },
    body: JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method,
      params: { tenant, ...paramsOf(call, dialect) },
    }),
  };
}

const RpcError = z.object({ code: z.number(), message: z.string().default('') });

function valid<Value>(schema: z.ZodType<Value>, json: unknown): Value {
  const { data, error } = schema.safeParse(json);
  if (error)
    throw new HandfastError(
      'upstream_invalid',
      `The answer is not valid A2A (${describeIssue(error)}).`,
    );
  return data;
}

/** Reads a JSON-RPC response in any dialect. Throws `upstream_invalid`. */
export function decodeReply(body: unknown): Reply {
  const { result, error } = isObject(body) ? body : { result: undefined, error: undefined };
  if (error) return { error: valid(RpcError, error) };
  if (!isObject(result))
    throw new HandfastError('upstream_invalid', 'The answer is not a JSON-RPC response.');
  if ('task' in result || 'status' in result)
    return { task: valid(Task, taskFrom(result['task'] ?? result)) };
  return { message: valid(Message, messageFrom(result['message'] ?? result)) };
}

import { HandfastError } from '@handfast/errors';
import { z } from 'zod';
import {
  artifactFrom,
  messageFrom,
  statusFrom,
  taskFrom,
  withoutUnset,
} from '../dialects/decode.ts';
import { type Dialect, LEGACY_METHODS } from '../dialects/dialect.ts';
import { encodeMessage } from '../dialects/encode.ts';
import { describeIssue, isObject, type JsonObject } from '../json.ts';
import { ArtifactUpdate, Message, StatusUpdate, Task, type Update } from '../model.ts';
import { messageToProto, resultFromProto } from '../rest/proto.ts';

/** Where and how another agent is called. */
export interface Endpoint {
  url: string;
  binding: 'JSONRPC' | 'HTTP+JSON';
  dialect: Dialect;
  tenant?: string;
}

export type OutboundCall =
  | {
      method: 'SendMessage' | 'SendStreamingMessage';
      message: Message;
      metadata?: JsonObject;
      acceptedOutputModes?: string[];
      returnImmediately: boolean;
    }
  | { method: 'GetTask' | 'CancelTask' | 'SubscribeToTask'; id: string };

export interface EncodedCall {
  url: string;
  method: 'GET' | 'POST';
  headers: Record<string, string>;
  body?: string;
}

export type Reply =
  | { task: Task }
  | { message: Message }
  | { error: { code: number; message: string } }
  /** What is wrong with an answer that is none of these. */
  | { invalid: string };

function paramsOf(call: OutboundCall, { dialect, binding }: Endpoint): object {
  if ('id' in call) return { id: call.id };
  const { message, metadata, acceptedOutputModes, returnImmediately } = call;
  const waiting = dialect === '0.3' ? { blocking: !returnImmediately } : { returnImmediately };
  const isProto = dialect === '0.3' && binding === 'HTTP+JSON';
  const encoded = encodeMessage(message, dialect) as JsonObject;
  return {
    // 0.3's Protobuf has no place for references, and strict readers refuse unknown members.
    message: isProto ? messageToProto({ ...encoded, referenceTaskIds: undefined }) : encoded,
    metadata,
    configuration: { acceptedOutputModes, ...waiting },
  };
}

function rpcRequestOf(call: OutboundCall, endpoint: Endpoint): Omit<EncodedCall, 'headers'> {
  const { url, dialect, tenant } = endpoint;
  const method = dialect === '1.0' ? call.method : LEGACY_METHODS[call.method];
  const params = { tenant, ...paramsOf(call, endpoint) };
  return { url, method: 'POST', body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }) };
}

function restRequestOf(call: OutboundCall, endpoint: Endpoint): Omit<EncodedCall, 'headers'> {
  const { dialect, tenant } = endpoint;
  const prefix = dialect === '0.3' ? '/v1' : tenant ? `/${encodeURIComponent(tenant)}` : '';
  const at = (path: string): string => {
    const url = new URL(endpoint.url);
    url.pathname = url.pathname.replace(/\/+$/, '') + prefix + path;
    return url.href;
  };
  if (!('id' in call)) {
    const url = at(call.method === 'SendMessage' ? '/message:send' : '/message:stream');
    return { url, method: 'POST', body: JSON.stringify(paramsOf(call, endpoint)) };
  }
  const task = `/tasks/${encodeURIComponent(call.id)}`;
  if (call.method === 'GetTask') return { url: at(task), method: 'GET' };
  if (call.method === 'CancelTask')
    return { url: at(`${task}:cancel`), method: 'POST', body: '{}' };
  // The 0.3 proto subscribes by GET, and the text of 1.0 by POST.
  const url = at(`${task}:subscribe`);
  return dialect === '0.3' ? { url, method: 'GET' } : { url, method: 'POST', body: '{}' };
}

/** The HTTP request that makes a call on another agent. */
export function encodeCall(
  call: OutboundCall,
  endpoint: Endpoint,
  extensions: string[] = [],
): EncodedCall {
  const { dialect, binding } = endpoint;
  const streams = call.method === 'SendStreamingMessage' || call.method === 'SubscribeToTask';
  const extensionsHeader = dialect === '0.3' ? 'x-a2a-extensions' : 'a2a-extensions';
  return {
    ...(binding === 'HTTP+JSON' ? restRequestOf : rpcRequestOf)(call, endpoint),
    headers: {
      'content-type': 'application/json',
      accept: streams ? 'text/event-stream' : 'application/json',
      'a2a-version': dialect === '0.3' ? '0.3' : '1.0',
      ...(extensions.length > 0 && { [extensionsHeader]: extensions.join(',') }),
    },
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

/** 1.0 wraps each result under the name of its kind. 0.3 sends it bare. */
function decodeResult(result: JsonObject): Reply | Update {
  const isBareEvent = result['kind'] === 'status-update' || 'artifact' in result;
  const event = isBareEvent ? result : (result['statusUpdate'] ?? result['artifactUpdate']);
  if (isObject(event)) {
    const { status, artifact, ...rest } = withoutUnset(event);
    return artifact
      ? { artifactUpdate: valid(ArtifactUpdate, { ...rest, artifact: artifactFrom(artifact) }) }
      : { statusUpdate: valid(StatusUpdate, { ...rest, status: statusFrom(status) }) };
  }
  if ('task' in result || 'status' in result)
    return { task: valid(Task, taskFrom(result['task'] ?? result)) };
  return { message: valid(Message, messageFrom(result['message'] ?? result)) };
}

/** Reads a response, or one event of a stream, in any dialect. Throws `upstream_invalid`. */
export function decodeReply(
  body: unknown,
  endpoint?: Pick<Endpoint, 'binding' | 'dialect'>,
): Reply | Update {
  const json = isObject(body) ? body : {};
  if (json['error']) return { error: valid(RpcError, json['error']) };
  if (endpoint?.binding === 'HTTP+JSON') {
    if (endpoint.dialect !== '0.3') return decodeResult(json);
    return 'code' in json ? { error: valid(RpcError, json) } : decodeResult(resultFromProto(json));
  }
  if (!isObject(json['result']))
    throw new HandfastError('upstream_invalid', 'The answer is not a JSON-RPC response.');
  return decodeResult(json['result']);
}

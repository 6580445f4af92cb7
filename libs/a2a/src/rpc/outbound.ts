import { stringifyJson } from '@handfast/json';
import { type Dialect, LEGACY_METHODS } from '../dialects/dialect.ts';
import { encodeMessage } from '../dialects/encode.ts';
import type { JsonObject } from '../json.ts';
import type { Message } from '../model.ts';
import { messageToProto } from '../rest/proto.ts';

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

/** Unless it is asked for, the official 0.3 server for JavaScript gives no history. */
const LEGACY_HISTORY_LENGTH = 1_000;

function paramsOf(call: OutboundCall, { dialect, binding }: Endpoint): object {
  if ('id' in call) {
    const asksHistory = dialect === '0.3' && call.method === 'GetTask';
    return { id: call.id, historyLength: asksHistory ? LEGACY_HISTORY_LENGTH : undefined };
  }
  const { message, metadata, acceptedOutputModes, returnImmediately } = call;
  // Up to 0.2 every configuration had to list the modes, and an empty list means any.
  const configuration =
    dialect === '0.3'
      ? { acceptedOutputModes: acceptedOutputModes ?? [], blocking: !returnImmediately }
      : { acceptedOutputModes, returnImmediately };
  const isProto = dialect === '0.3' && binding === 'HTTP+JSON';
  const encoded = encodeMessage(message, dialect) as JsonObject;
  return {
    // 0.3's Protobuf has no place for references, and strict readers refuse unknown members.
    message: isProto ? messageToProto({ ...encoded, referenceTaskIds: undefined }) : encoded,
    metadata,
    configuration,
  };
}

function rpcRequestOf(call: OutboundCall, endpoint: Endpoint): Omit<EncodedCall, 'headers'> {
  const { url, dialect, tenant } = endpoint;
  const method = dialect === '1.0' ? call.method : LEGACY_METHODS[call.method];
  const params = { tenant, ...paramsOf(call, endpoint) };
  return { url, method: 'POST', body: stringifyJson({ jsonrpc: '2.0', id: 1, method, params }) };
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
    return { url, method: 'POST', body: stringifyJson(paramsOf(call, endpoint)) };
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

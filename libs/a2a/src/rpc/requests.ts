import { z } from 'zod';
import { messageFrom, withoutUnset } from '../dialects/decode.ts';
import { type Dialect, LEGACY_METHODS, type Method, versionOf } from '../dialects/dialect.ts';
import { A2aError } from '../errors.ts';
import { describeIssue, findUnportable, isObject, type JsonObject } from '../json.ts';
import { Id, Message, Metadata, Names } from '../model.ts';

const HistoryLength = z.int().min(0).optional();

const SendParams = z.object({
  message: z.preprocess(messageFrom, Message),
  metadata: Metadata.optional(),
  configuration: z
    .preprocess(
      (json) => (isObject(json) ? withoutUnset(json) : json),
      z.object({
        acceptedOutputModes: Names.optional(),
        historyLength: HistoryLength,
        returnImmediately: z.boolean().optional(),
        blocking: z.boolean().optional(),
        taskPushNotificationConfig: z.unknown().optional(),
        pushNotificationConfig: z.unknown().optional(),
      }),
    )
    .default({}),
});
const TaskParams = z.object({ id: Id, historyLength: HistoryLength });

export type Call =
  | {
      method: 'SendMessage';
      message: Message;
      metadata?: JsonObject;
      acceptedOutputModes?: string[];
      historyLength?: number;
      returnImmediately: boolean;
    }
  | { method: 'GetTask' | 'CancelTask'; id: string; historyLength?: number }
  | { method: 'GetExtendedAgentCard' };

export type RpcId = string | number | null;

const METHODS = Object.keys(LEGACY_METHODS) as Method[];

export function rpcIdOf(body: unknown): RpcId {
  const id = isObject(body) ? body['id'] : null;
  return typeof id === 'string' || typeof id === 'number' ? id : null;
}

function parse<Params>(schema: z.ZodType<Params>, params: unknown): Params {
  const { data, error } = schema.safeParse(params);
  if (error) throw new A2aError('INVALID_PARAMS', `Invalid params: ${describeIssue(error)}.`);
  return data;
}

function noPush(): A2aError {
  return new A2aError('PUSH_NOTIFICATION_NOT_SUPPORTED', 'This agent sends no push notifications.');
}

function callOf(method: Method, params: JsonObject): Call {
  switch (method) {
    case 'SendMessage': {
      const { configuration, ...sent } = parse(SendParams, params);
      const {
        acceptedOutputModes,
        historyLength,
        blocking,
        returnImmediately = blocking === false,
      } = configuration;
      if (configuration.taskPushNotificationConfig ?? configuration.pushNotificationConfig)
        throw noPush();
      return { method, ...sent, acceptedOutputModes, historyLength, returnImmediately };
    }
    case 'GetTask':
    case 'CancelTask':
      return { method, ...parse(TaskParams, params) };
    case 'GetExtendedAgentCard':
      return { method };
    default:
      if (method.includes('Push')) throw noPush();
      throw new A2aError('UNSUPPORTED_OPERATION', `This agent does not offer ${method}.`);
  }
}

function methodOf(name: string, version: '1.0' | '0.3'): Method {
  const method = METHODS.find((known) => known === name || LEGACY_METHODS[known] === name);
  if (!method)
    throw new A2aError(
      'METHOD_NOT_FOUND',
      `There is no method ${JSON.stringify(name.slice(0, 100))}.`,
    );
  if (method === name && version === '0.3') {
    throw new A2aError(
      'METHOD_NOT_FOUND',
      `${name} is an A2A 1.0 method. Send the header A2A-Version: 1.0.`,
    );
  }
  return method;
}

/** Validates a JSON-RPC request of any dialect. `versionHeader` is its `A2A-Version`. */
export function decodeRequest(
  body: unknown,
  versionHeader: string | undefined,
): { dialect: Dialect; call: Call } {
  const { jsonrpc, method: name, id = null, params } = isObject(body) ? body : ({} as JsonObject);
  if (jsonrpc !== '2.0' || typeof name !== 'string' || id !== rpcIdOf(body)) {
    const expected = 'one object with jsonrpc "2.0", a method, and a string or number as its id';
    throw new A2aError('INVALID_REQUEST', `The request must be ${expected}.`);
  }
  const version = versionOf(versionHeader);
  if (!version) throw new A2aError('VERSION_NOT_SUPPORTED', 'This agent speaks A2A 1.0 and 0.3.');
  const method = methodOf(name, version);

  const given = params ?? {};
  if (!isObject(given)) throw new A2aError('INVALID_PARAMS', 'Invalid params: expected an object.');
  const unportable = findUnportable(given);
  if (unportable) throw new A2aError('INVALID_PARAMS', `Invalid params: they hold ${unportable}.`);

  const role = isObject(given['message']) ? given['message']['role'] : undefined;
  const isLegacyBody = role === 'user' || role === 'agent';
  if (isLegacyBody && version === '1.0') {
    throw new A2aError(
      'INVALID_PARAMS',
      'Invalid params: this is an A2A 0.3 message, and A2A-Version says 1.0.',
    );
  }
  const isMixed = version === '1.0' || (role !== undefined && !isLegacyBody);
  const dialect = name === method ? '1.0' : isMixed ? 'rfc-0005' : '0.3';
  return { dialect, call: callOf(method, withoutUnset(given)) };
}

import { ExactNumber } from '@handfast/json';
import { type Call, callOf, paramsFrom } from '../calls.ts';
import { type Dialect, LEGACY_METHODS, type Method, versionOf } from '../dialects/dialect.ts';
import { A2aError } from '../errors.ts';
import { isObject, type JsonObject } from '../json.ts';

export type RpcId = string | number | ExactNumber | null;

const METHODS = Object.keys(LEGACY_METHODS) as Method[];

export function rpcIdOf(body: unknown): RpcId {
  const id = isObject(body) ? body['id'] : null;
  return typeof id === 'string' || typeof id === 'number' || id instanceof ExactNumber ? id : null;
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

  const given = paramsFrom(params);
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
  return { dialect, call: callOf(method, given, dialect) };
}

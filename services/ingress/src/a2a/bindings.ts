import {
  A2aError,
  type Call,
  decodeRequest,
  decodeRestRequest,
  type Dialect,
  encodeError,
  encodeRestError,
  parseExactJson,
  restDialectOf,
  resultToProto,
  type RpcId,
  rpcIdOf,
} from '@handfast/a2a';
import { hasCode, messageOf } from '@handfast/errors';
import type { FastifyRequest } from 'fastify';
import { segmentsOf } from '../http/input.ts';
import { versionHeaderOf } from './headers.ts';
import { HTTP_JSON_ROUTES } from './routes.ts';

/** How one request is read and answered. It keeps nothing of the request, so a stream may keep it. */
export interface Binding {
  readonly isJsonRpc: boolean;
  readonly type: string;
  decode(request: FastifyRequest): { dialect: Dialect; call: Call };
  result(result: object | null): object;
  error(error: A2aError): { status: number; body: object };
}

const JSON_TYPE = 'application/json';
const A2A_TYPE = 'application/a2a+json';

function bodyOf({ headers, body }: FastifyRequest): unknown {
  if (!/^application\/(a2a\+)?json\s*(;|$)/i.test(headers['content-type'] ?? '')) {
    throw new A2aError(
      'CONTENT_TYPE_NOT_SUPPORTED',
      `Send the header Content-Type: ${JSON_TYPE}.`,
      {
        httpStatus: 415,
      },
    );
  }
  try {
    return parseExactJson((body as Buffer | undefined) ?? Buffer.of());
  } catch (error) {
    const reason = hasCode(error, 'limit_exceeded') ? 'INVALID_REQUEST' : 'PARSE_ERROR';
    throw new A2aError(reason, messageOf(error));
  }
}

class JsonRpc implements Binding {
  readonly isJsonRpc = true;
  readonly type = JSON_TYPE;
  private id: RpcId = null;

  decode(request: FastifyRequest): { dialect: Dialect; call: Call } {
    const body = bodyOf(request);
    this.id = rpcIdOf(body);
    return decodeRequest(body, versionHeaderOf(request));
  }

  result(result: object | null): object {
    return { jsonrpc: '2.0', id: this.id, result };
  }

  error(error: A2aError): { status: number; body: object } {
    const body = { jsonrpc: '2.0', id: this.id, error: encodeError(error) };
    return { status: error.httpStatus, body };
  }
}

class HttpJson implements Binding {
  readonly isJsonRpc = false;
  private readonly isLegacy: boolean;
  private isWrapped = false;

  constructor(
    private readonly path: string,
    readonly type: string,
  ) {
    this.isLegacy = restDialectOf(path) === '0.3';
  }

  decode(request: FastifyRequest): { dialect: Dialect; call: Call } {
    const { method: verb, body, query } = request;
    const input = (body as Buffer | undefined)?.length ? bodyOf(request) : { ...(query as object) };
    const versionHeader = versionHeaderOf(request);
    const decoded = decodeRestRequest({ verb, path: this.path, input, versionHeader });
    this.isWrapped = /^(Send|Subscribe)/.test(decoded.call.method);
    return decoded;
  }

  result(result: object | null): object {
    // Protobuf's Empty. Python's client parses every answer, and so fails on a 204.
    if (result === null) return {};
    return this.isLegacy ? resultToProto(result, this.isWrapped) : result;
  }

  error(error: A2aError): { status: number; body: object } {
    const body = this.isLegacy ? encodeError(error) : encodeRestError(error);
    return { status: error.restStatus, body };
  }
}

/** The route says which: JSON-RPC is at the interface's URL, and HTTP+JSON is under it. */
export function bindingOf({ routeOptions, url, headers }: FastifyRequest): Binding {
  const under = HTTP_JSON_ROUTES.get(routeOptions.url ?? '');
  if (under === undefined) return new JsonRpc();
  // Fastify's wildcard is decoded, and could not tell an id's slash or colon from the route's.
  const path = segmentsOf(url).slice(segmentsOf(under).length).join('/');
  return new HttpJson(path, headers.accept?.includes(A2A_TYPE) ? A2A_TYPE : JSON_TYPE);
}

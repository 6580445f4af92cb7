import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { text } from 'node:stream/consumers';
import { describeIssue } from '@handfast/a2a';
import {
  ErrorBody,
  NO_SUCH_ROUTE,
  pathParametersOf,
  plainIssues,
  type Route,
} from '@handfast/admin-api';
import { doubleOrExact, parseExact } from '@handfast/json/exact-numbers';
import { type ErrorCode, HandfastError, messageOf } from '@handfast/errors';
import { UsageError } from '../usage.ts';
import { findGateway, type Gateway } from './gateway.ts';

/** Longer than the gateway waits for any of its services. */
const TIMEOUT_MS = 90_000;

interface Request {
  method: Route['method'];
  path: string;
  body?: string;
}

export function requestOf(route: Route, given: unknown): Request {
  const { data, error } = route.input.safeParse(given, { error: plainIssues });
  if (error) {
    throw new UsageError(`An argument is not valid. ${describeIssue(error)}.`);
  }
  const { method } = route;
  const path = route.path.replace(/\{(\w+)\}/g, (_, name: string) =>
    encodeURIComponent(String(data[name])),
  );
  const inPath = pathParametersOf(route);
  const others = Object.entries(data).filter(
    ([name, value]) => value !== undefined && !inPath.includes(name),
  );
  if (method === 'POST') return { method, path, body: JSON.stringify(Object.fromEntries(others)) };
  const query = new URLSearchParams(
    others.map(([name, value]): [string, string] => [name, String(value)]),
  );
  return { method, path: query.size > 0 ? `${path}?${query.toString()}` : path };
}

/** Not `fetch`, which refuses some ports that a gateway may well listen on. */
function send(
  { url, token }: Gateway,
  { method, path, body }: Request,
  timeoutMs = TIMEOUT_MS,
): Promise<IncomingMessage> {
  const request = url.startsWith('https:') ? httpsRequest : httpRequest;
  const headers = {
    authorization: `Bearer ${token}`,
    ...(body && { 'content-type': 'application/json' }),
  };
  const signal = AbortSignal.timeout(timeoutMs);
  // Apart from the URL, whose parser would take an argument such as `..` for a step up the path.
  const options = {
    method,
    path: new URL(url).pathname.replace(/\/$/, '') + path,
    headers,
    signal,
  };
  return new Promise((resolve, reject) => {
    request(url, options, resolve).on('error', reject).end(body);
  });
}

function strangerAt({ url, advice }: Gateway, detail: string): HandfastError {
  return new HandfastError(
    'unavailable',
    `What answers at ${url} is not the admin API of this version of Handfast (${detail}). ${advice.stranger}`,
  );
}

function silenceOf(gateway: Gateway, error: NodeJS.ErrnoException): HandfastError {
  const { url, advice } = gateway;
  if (error.code?.startsWith('HPE_')) return strangerAt(gateway, 'it does not speak HTTP');
  const message =
    error.name === 'AbortError'
      ? `The gateway at ${url} did not answer in time. The command may still take effect, so check before you repeat it.`
      : `No gateway answers at ${url} (${error.code ?? messageOf(error)}). ${advice.unreachable}`;
  return new HandfastError('unavailable', message, { cause: error });
}

function refusalOf(gateway: Gateway, status: number | undefined, body: unknown): HandfastError {
  const error = ErrorBody.safeParse(body).data?.error;
  if (!error || error.message === NO_SUCH_ROUTE) return strangerAt(gateway, `HTTP ${status}`);
  const message =
    error.code === 'unauthenticated'
      ? `The gateway at ${gateway.url} refused the admin token. ${gateway.advice.wrongToken}`
      : error.message;
  return new HandfastError(error.code as ErrorCode, message, { fields: error.fields });
}

function bodyOf(gateway: Gateway, response: IncomingMessage): Promise<unknown> {
  return text(response)
    .then((json) => parseExact(json, doubleOrExact))
    .catch((error: NodeJS.ErrnoException) => {
      if (!(error instanceof SyntaxError)) throw silenceOf(gateway, error);
    });
}

/** Throws unless the gateway takes the request. */
async function open(route: Route, given: unknown): Promise<[Gateway, IncomingMessage]> {
  const request = requestOf(route, given);
  const gateway = await findGateway(process.env);
  const response = await send(gateway, request, route.timeoutMs).catch(
    (error: NodeJS.ErrnoException) => {
      throw silenceOf(gateway, error);
    },
  );
  if (response.statusCode === 200) return [gateway, response];
  throw refusalOf(gateway, response.statusCode, await bodyOf(gateway, response));
}

/** For a route that answers with a stream. */
export async function* download(route: Route, given: unknown): AsyncGenerator<Buffer> {
  const [gateway, response] = await open(route, given);
  try {
    yield* response;
  } catch (error) {
    throw silenceOf(gateway, error as NodeJS.ErrnoException);
  }
}

/** One request to a route, with its input and its output checked against the route's schemas. */
export async function exchange(route: Route, given: unknown): Promise<unknown> {
  const [gateway, response] = await open(route, given);
  const output = route.output.safeParse(await bodyOf(gateway, response));
  if (output.error) throw strangerAt(gateway, 'its reply has another shape');
  return output.data;
}

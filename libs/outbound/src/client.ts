import type { IncomingHttpHeaders } from 'node:http';
import type { SecureContext } from 'node:tls';
import { HandfastError, invalidRequest, overLimit } from '@handfast/errors';
import { isTracing } from '@handfast/telemetry';
import { Agent, type Dispatcher } from 'undici';
import manifest from '../../../package.json' with { type: 'json' };
import { checkHost, type Guard, guardedConnector } from './connector.ts';
import { type Flow, Inflow } from './inflow.ts';
import { LAPSED, type Permit, RENEW_EVERY_MS } from './permit.ts';
import { traced } from './traced.ts';

/** Common firewalls refuse a request that has none. */
const USER_AGENT = `handfast/${manifest.version}`;
/** In TLS 1.3 a server refuses a client's certificate only once the client has begun to send. */
const CERTIFICATE_REFUSED = /^ERR_SSL_.*ALERT_(.*CERTIFICATE|UNKNOWN_CA)/;

export interface OutboundRequest {
  url: string;
  method?: 'GET' | 'POST';
  headers?: Record<string, string>;
  body?: string;
  /** For the whole exchange. */
  timeoutMs: number;
  maxBytes: number;
  signal?: AbortSignal;
  /** Checked once there is a connection, at the last moment before the first byte. */
  permit?: Permit;
  /** Told the answer's size as it grows. An error that it gives ends the exchange. */
  weigh?: (bytes: number) => Error | undefined;
}

interface Head {
  status: number;
  headers: IncomingHttpHeaders;
}

export type OutboundResponse = Head & { body: Buffer };
export type OutboundStream = Head & { body: AsyncIterable<Buffer> };

interface Receiver {
  start(head: Head, flow: Flow): void;
  data(chunk: Buffer): void;
  end(): void;
  fail(error: Error): void;
}

function targetOf(text: string): URL {
  const url = URL.parse(text);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:')
    throw invalidRequest('A URL must be a whole http:// or https:// address.');
  if (url.username || url.password) throw invalidRequest('A URL must not hold credentials.');
  return url;
}

/**
 * The one way out of the gateway: bounded in time and size, to checked addresses, with no redirect
 * followed. After `invalid_request`, `address_refused` or `upstream_unreachable`, nothing was sent.
 */
export class GuardedClient {
  private readonly agent: Dispatcher;

  /** `tls` takes the place of the system's authorities, and may hold a client certificate. */
  constructor(
    protected readonly guard: Guard,
    tls?: SecureContext,
  ) {
    const agent = new Agent({
      connect: guardedConnector(guard, tls),
      headersTimeout: 0,
      bodyTimeout: 0,
    });
    this.agent = isTracing() ? agent.compose(traced) : agent;
  }

  request(request: OutboundRequest): Promise<OutboundResponse> {
    return this.permitted(request, (resolve, fail) => {
      const chunks: Buffer[] = [];
      let head: Head;
      return {
        start: (received) => (head = received),
        data: (chunk) => chunks.push(chunk),
        end: () => resolve({ ...head, body: Buffer.concat(chunks) }),
        fail,
      };
    });
  }

  /** Resolves at the answer's headers. The limits still cover all of it. Read the body, or abort. */
  stream(request: OutboundRequest): Promise<OutboundStream> {
    return this.permitted(request, (resolve, reject) => {
      const body = new Inflow();
      return {
        start: (head, flow) => resolve({ ...head, body: body.read(flow) }),
        data: (chunk) => body.add(chunk),
        end: () => body.end(),
        fail(error) {
          body.end(error);
          reject(error);
        },
      };
    });
  }

  /** Refuses a URL that is given for later use as a request to it would, and contacts nobody. */
  async check(url: string): Promise<void> {
    await checkHost(this.guard, targetOf(url).hostname.replace(/^\[|\]$/g, ''));
  }

  close(): Promise<void> {
    return this.agent.destroy();
  }

  /** A request whose permit lapsed just as it was due has sent nothing, and so is made again. */
  private async permitted<Result>(
    request: OutboundRequest,
    receiverOf: (resolve: (result: Result) => void, reject: (error: Error) => void) => Receiver,
  ): Promise<Result> {
    const deadline = performance.now() + request.timeoutMs;
    for (
      let attempt = request;
      ;
      attempt = { ...request, timeoutMs: deadline - performance.now() }
    ) {
      if (request.permit) await request.permit.renew();
      try {
        return await new Promise((resolve, reject) =>
          this.exchange(attempt, receiverOf(resolve, reject)),
        );
      } catch (error) {
        if (error !== LAPSED) throw error;
      }
    }
  }

  private exchange(
    {
      url,
      method = 'GET',
      headers,
      body,
      timeoutMs,
      maxBytes,
      signal,
      permit,
      weigh,
    }: OutboundRequest,
    receiver: Receiver,
  ): void {
    signal?.throwIfAborted();
    const { origin, pathname, search } = targetOf(url);

    let size = 0;
    let exchange: Dispatcher.DispatchController | undefined;
    let failure: Error | undefined;
    let renewing: NodeJS.Timeout | undefined;

    const unreachable = (why: string, cause?: unknown): HandfastError =>
      new HandfastError('upstream_unreachable', `${origin} cannot be reached (${why}).`, {
        cause,
      });
    const tooLarge = (): HandfastError =>
      overLimit(`The answer from ${origin} is over ${maxBytes} bytes.`, { limit: maxBytes });
    if (timeoutMs <= 0) throw unreachable('timed out');
    const onAbort = (): void => fail(signal?.reason as Error);
    const timer = setTimeout(() => {
      const late = `${origin} did not answer within ${timeoutMs / 1000} seconds.`;
      fail(exchange ? new HandfastError('upstream_timeout', late) : unreachable('timed out'));
    }, timeoutMs);
    signal?.addEventListener('abort', onAbort);

    function release(): void {
      clearTimeout(timer);
      clearInterval(renewing);
      signal?.removeEventListener('abort', onAbort);
    }
    function fail(error: Error): void {
      if (failure) return;
      failure = error;
      release();
      exchange?.abort(error);
      receiver.fail(error);
    }

    this.agent.dispatch(
      {
        origin,
        path: pathname + search,
        method,
        headers: { ...headers, 'user-agent': USER_AGENT },
        body,
      },
      {
        // Called once there is a connection, just before the first byte is written to it.
        onRequestStart(controller) {
          exchange = controller;
          clearInterval(renewing);
          if (failure) controller.abort(failure);
          else if (permit && !permit.isLive()) fail(LAPSED);
        },
        onResponseStart(controller, status, received) {
          if (status >= 200) receiver.start({ status, headers: received }, controller);
        },
        onResponseData(_, chunk) {
          size += chunk.length;
          const excess = size > maxBytes ? tooLarge() : weigh?.(size);
          if (excess) fail(excess);
          else receiver.data(chunk);
        },
        onResponseEnd() {
          release();
          receiver.end();
        },
        onResponseError(_, cause: NodeJS.ErrnoException) {
          const why = cause.code ?? cause.name;
          if (cause instanceof HandfastError) fail(cause);
          else if (!exchange || CERTIFICATE_REFUSED.test(why)) fail(unreachable(why, cause));
          else
            fail(
              new HandfastError('upstream_invalid', `The connection to ${origin} broke (${why}).`, {
                cause,
              }),
            );
        },
      },
    );
    // A handshake may outlast a permit, and a connection cannot be held back once it is made.
    if (permit && !exchange && !failure) {
      const failIfUnsent = (error: Error): unknown => exchange ?? fail(error);
      renewing = setInterval(() => void permit.renew().catch(failIfUnsent), RENEW_EVERY_MS);
    }
  }
}

export type Requester = Pick<GuardedClient, 'request' | 'stream'>;

import type { OutboundRequest, OutboundResponse, OutboundStream, Requester } from './client.ts';
import type { Tokens } from './tokens.ts';

const MAX_REDIRECTS = 3;

type Answer = OutboundResponse | OutboundStream;

/** Where a 307 or 308 leads, if that is on the same origin. Other redirects would change the method. */
export function redirectOf(from: string, status: number, location: unknown): string | undefined {
  if ((status !== 307 && status !== 308) || typeof location !== 'string') return undefined;
  const [here, next] = [new URL(from), URL.parse(location, from)];
  // A server behind a proxy that ends TLS takes its own address to be plain HTTP.
  if (next?.protocol === 'http:' && next.host === here.host) next.protocol = here.protocol;
  return next?.origin === here.origin && !next.username && !next.password ? next.href : undefined;
}

/** Frees the connection of an answer that nobody will read. */
async function discard({ body }: Answer): Promise<void> {
  if (Buffer.isBuffer(body)) return;
  const chunks = body[Symbol.asyncIterator]();
  await chunks.next().catch(() => {});
  await chunks.return?.();
}

/**
 * The way to one agent. It presents that agent's credential, follows a 307 or 308 on the same
 * origin, and renews an access token once if it is refused. Neither answer means that the agent
 * acted, so the request is safe to repeat.
 */
export class Link implements Requester {
  constructor(
    private readonly client: Requester,
    private readonly credentials: Record<string, string> = {},
    private readonly tokens?: Tokens,
  ) {}

  request(request: OutboundRequest): Promise<OutboundResponse> {
    return this.exchange(request, (next) => this.client.request(next));
  }

  stream(request: OutboundRequest): Promise<OutboundStream> {
    return this.exchange(request, (next) => this.client.stream(next));
  }

  /** Gets an access token now, so that the next request leaves at once. */
  async prepare(): Promise<void> {
    await this.tokens?.current();
  }

  private async exchange<Result extends Answer>(
    request: OutboundRequest,
    send: (request: OutboundRequest) => Promise<Result>,
  ): Promise<Result> {
    const { tokens } = this;
    let token = tokens && (await tokens.current());
    let { url, timeoutMs } = request;
    const deadline = Date.now() + timeoutMs;
    const visited = [url];
    for (let mayRenew = true; ; timeoutMs = Math.max(1, deadline - Date.now())) {
      const bearer = token && { authorization: `Bearer ${token}` };
      const headers = { ...request.headers, ...this.credentials, ...bearer };
      const answer = await send({ ...request, url, headers, timeoutMs });
      const next = redirectOf(url, answer.status, answer.headers.location);
      if (next && !visited.includes(next) && visited.push(next) <= MAX_REDIRECTS + 1) {
        url = next;
      } else if (answer.status === 401 && token && mayRenew) {
        mayRenew = false;
        token = await tokens?.insteadOf(token).catch(() => undefined);
        if (!token) return answer;
      } else return answer;
      await discard(answer);
    }
  }
}

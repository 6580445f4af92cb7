import type { EncodedCall, Reply, RuntimeInterface } from '@handfast/a2a';
import type { Requester } from '@handfast/outbound';
import { A2aClient, type Limits } from './a2a/client.ts';
import type { Driver } from './driver.ts';
import { answeredWithError } from './endings.ts';
import { FallbackDriver, UnknownMethod } from './fallback-driver.ts';

/** JSON-RPC's "method not found", and A2A's "version not supported". */
const WRONG_DIALECT: unknown[] = [-32601, -32009];

/** A stream that is refused is followed by a plain send, so only that is looked at. */
class GuessingClient extends A2aClient {
  private readonly sends = new WeakSet<EncodedCall>();

  override encode(...given: Parameters<A2aClient['encode']>): EncodedCall {
    const request = super.encode(...given);
    if ('message' in given[0]) this.sends.add(request);
    return request;
  }

  override async call(request: EncodedCall, limits: Limits): Promise<Reply> {
    const reply = await super.call(request, limits);
    if (this.sends.has(request) && 'error' in reply && WRONG_DIALECT.includes(reply.error.code))
      throw new UnknownMethod(answeredWithError(reply.error));
    return reply;
  }
}

/** For an agent of which neither its card nor a probe has shown whether it speaks 0.3 or 1.0. */
export function inEitherDialect(
  link: Requester,
  endpoint: RuntimeInterface,
  maxBytes: number,
  driverOn: (client: A2aClient) => Driver,
): Driver {
  const dialect = endpoint.dialect === '1.0' ? '0.3' : '1.0';
  return new FallbackDriver(
    driverOn(new GuessingClient(link, endpoint, maxBytes)),
    driverOn(new A2aClient(link, { ...endpoint, dialect }, maxBytes)),
  );
}

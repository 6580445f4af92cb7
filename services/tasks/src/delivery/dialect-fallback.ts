import type { EncodedCall, Reply, RuntimeInterface } from '@handfast/a2a';
import type { Requester } from '@handfast/outbound';
import { A2aClient, type Limits } from './a2a/client.ts';
import type { Driver } from './driver.ts';
import { answeredWithError } from './endings.ts';
import { FallbackDriver, UnknownMethod } from './fallback-driver.ts';
import type { Report } from './reports.ts';

/** JSON-RPC's "method not found", and A2A's "version not supported". */
const WRONG_DIALECT = [-32601, -32009];

function screened<Said extends Report>(said: Said): Said {
  const report: Report = said;
  if ('error' in report && WRONG_DIALECT.includes(report.error.code))
    throw new UnknownMethod(answeredWithError(report.error));
  return said;
}

class GuessingClient extends A2aClient {
  private readonly sends = new WeakSet<EncodedCall>();

  override encode(...given: Parameters<A2aClient['encode']>): EncodedCall {
    const request = super.encode(...given);
    if ('message' in given[0]) this.sends.add(request);
    return request;
  }

  override async call(request: EncodedCall, limits: Limits): Promise<Reply> {
    const reply = await super.call(request, limits);
    return this.sends.has(request) ? screened(reply) : reply;
  }

  override async *stream(request: EncodedCall, limits: Limits): AsyncGenerator<Report> {
    // Once the agent has said anything else, it has acted.
    let isFirst = this.sends.has(request);
    for await (const report of super.stream(request, limits)) {
      yield isFirst ? screened(report) : report;
      isFirst = false;
    }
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

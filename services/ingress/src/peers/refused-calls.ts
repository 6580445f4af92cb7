import { isObject, parseJson } from '@handfast/a2a';
import { hasCode } from '@handfast/errors';
import { LOGGER, type Logger } from '@handfast/service';
import { type ArgumentsHost, type ExceptionFilter, Inject, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { AdminErrors } from '../admin/admin-errors.ts';
import type { AdmittedRequest } from '../admin/routing.ts';
import { AgentKeyCredential } from '../callers/agent-key.ts';

type Request = FastifyRequest & Partial<Pick<AdmittedRequest, 'visitor' | 'input'>>;

const MAX_NAME_LENGTH = 2_048;

/** The rest of the request need not be well formed for the attempt to count. */
function partiesIn({ method, query, body }: Request): [from: string, to: string] {
  let given: unknown = { ...(query as object) };
  try {
    if (method === 'POST') given = parseJson(body as Buffer);
  } catch {
    // It names nobody.
  }
  const { from, to } = isObject(given) ? given : ({} as Record<string, unknown>);
  const nameOf = (value: unknown): string =>
    typeof value === 'string'
      ? value.trim().slice(0, MAX_NAME_LENGTH).replaceAll('\0', '\uFFFD')
      : '';
  return [nameOf(from), nameOf(to)];
}

/** Records the calls that the admin listener's guard turns away, and then answers as usual. */
@Injectable()
export class RefusedCalls implements ExceptionFilter {
  private readonly errors: AdminErrors;

  constructor(
    @Inject(LOGGER) logger: Logger,
    private readonly keys: AgentKeyCredential,
  ) {
    this.errors = new AdminErrors(logger);
  }

  async catch(error: unknown, host: ArgumentsHost): Promise<void> {
    const request = host.switchToHttp().getRequest<Request>();
    const { visitor, input, headers } = request;
    let failure = error;
    if (!input && hasCode(error, 'unauthenticated', 'not_permitted')) {
      const fault = (visitor ?? headers.authorization) ? 'wrong_key' : 'no_key';
      await this.keys
        .refuse(request, fault, ...partiesIn(request), visitor)
        .catch((outage: unknown) => (failure = outage));
    }
    this.errors.catch(failure, host);
  }
}

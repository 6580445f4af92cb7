import { A2aError, decodeRequest, parseJson, type RpcId, rpcIdOf } from '@handfast/a2a';
import { ARP_EXTENSION_URI, bearerOf } from '@handfast/arp';
import { hasCode, messageOf } from '@handfast/errors';
import { explainError, LOGGER, type Logger } from '@handfast/service';
import { Controller, Inject, Post, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Identities } from '../identities/identities.ts';
import { Metrics } from '../operations/metrics.ts';
import { a2aErrorOf, sendRpcError } from './a2a-errors.ts';
import { Calls } from './calls.ts';
import { extensionsOf, versionHeaderOf } from './headers.ts';

function bodyOf({ headers, body }: FastifyRequest): unknown {
  if (!/^application\/(a2a\+)?json\s*(;|$)/i.test(headers['content-type'] ?? '')) {
    throw new A2aError(
      'CONTENT_TYPE_NOT_SUPPORTED',
      'Send the header Content-Type: application/json.',
      { httpStatus: 415 },
    );
  }
  try {
    return parseJson((body as Buffer | undefined) ?? Buffer.of());
  } catch (error) {
    throw new A2aError(
      hasCode(error, 'limit_exceeded') ? 'INVALID_REQUEST' : 'PARSE_ERROR',
      messageOf(error),
    );
  }
}

/** A2A's JSON-RPC binding, in all three dialects. */
@Controller()
export class A2aController {
  constructor(
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly identities: Identities,
    private readonly calls: Calls,
    private readonly metrics: Metrics,
  ) {}

  @Post(['a2a', 'id/:name/a2a'])
  async post(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    const startedAt = performance.now();
    let id: RpcId = null;
    let method = 'unknown';
    try {
      const extensions = extensionsOf(request);
      if (extensions.includes(ARP_EXTENSION_URI)) {
        reply.header('a2a-extensions', ARP_EXTENSION_URI);
        if (request.headers['x-a2a-extensions'])
          reply.header('x-a2a-extensions', ARP_EXTENSION_URI);
      }
      const body = bodyOf(request);
      id = rpcIdOf(body);
      const identity = await this.identities.of(request);
      const { dialect, call } = decodeRequest(body, versionHeaderOf(request));
      method = call.method;

      const bearer = bearerOf(request.headers.authorization);
      const { result, state, challenge } = await this.calls.answer(call, {
        identity,
        bearer,
        dialect,
        extensions,
      });
      if (challenge) reply.header('www-authenticate', 'Bearer');
      void reply.status(200).send({ jsonrpc: '2.0', id, result });
      this.metrics.observeCall(method, state ?? 'OK', startedAt);
    } catch (thrown) {
      const error =
        thrown instanceof A2aError ? thrown : a2aErrorOf(explainError(thrown, this.logger));
      sendRpcError(reply, id, error);
      this.metrics.observeCall(method, error.reason, startedAt);
    }
  }
}

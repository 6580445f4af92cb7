import { A2aError } from '@handfast/a2a';
import { ARP_EXTENSION_URI } from '@handfast/arp';
import { stringifyJson } from '@handfast/json';
import { explainError, LOGGER, type Logger } from '@handfast/service';
import { All, Controller, Inject, Post, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Callers } from '../callers/callers.ts';
import { visitOf } from '../http/admission.ts';
import { isStranger } from '../http/stock.ts';
import { a2aErrorOf, sendA2aError } from './a2a-errors.ts';
import type { CallContext } from './answer.ts';
import { bindingOf } from './bindings.ts';
import { Calls } from './calls.ts';
import { extensionsOf } from './headers.ts';
import { Metrics } from './metrics.ts';
import { PassedHeaders } from './passed-headers.ts';
import { PeerCards } from './peer-cards.ts';
import { HTTP_JSON_ROUTES, JSON_RPC_ROUTES } from './routes.ts';
import { Streams } from './streams/streams.ts';

/** Both of A2A's HTTP bindings, in every dialect, on one handler. */
@Controller()
export class A2aController {
  constructor(
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly callers: Callers,
    private readonly passed: PassedHeaders,
    private readonly peerCards: PeerCards,
    private readonly calls: Calls,
    private readonly streams: Streams,
    private readonly metrics: Metrics,
  ) {}

  @Post(JSON_RPC_ROUTES)
  jsonRpc(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.serve(request, reply);
  }

  @All([...HTTP_JSON_ROUTES.keys()])
  httpJson(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.serve(request, reply);
  }

  private async serve(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const startedAt = performance.now();
    const binding = bindingOf(request);
    const visit = visitOf(request);
    let method = 'unknown';
    try {
      const extensions = extensionsOf(request);
      if (extensions.includes(ARP_EXTENSION_URI)) {
        reply.header('a2a-extensions', ARP_EXTENSION_URI);
        if (request.headers['x-a2a-extensions'])
          reply.header('x-a2a-extensions', ARP_EXTENSION_URI);
      }
      const { dialect, call } = binding.decode(request);
      // Fastify holds the request until the response ends, and its body may be megabytes.
      request.body = undefined;
      method = call.method;
      const caller = await this.callers.of(request);
      const isStream = method === 'SendStreamingMessage' || method === 'SubscribeToTask';
      if (isStream) visit.reserveStream();
      // A send may wait long for its agent. Tasks knows when it does, and so sets its pace.
      if (method === 'SendMessage' || method === 'SendStreamingMessage') visit.endTurn();

      const { isJsonRpc } = binding;
      const share = isStranger(visit.holder) ? undefined : visit.holder;
      const { credentials, peer } = caller;
      const context: CallContext = {
        ...caller,
        dialect,
        isJsonRpc,
        extensions,
        share,
        passedHeaders: () =>
          this.passed.of(request.headers, credentials.callee, peer?.forwardHeaders),
        host: request.headers.host,
        peerCard: peer && ((isLegacy) => this.peerCards.of(request, caller, isLegacy)),
      };
      const answer = await visit.during(this.calls.answer(call, context));
      if (answer.challenge) reply.header('www-authenticate', answer.challenge);
      if (isStream) {
        this.streams.open(reply, binding, dialect, answer, caller.apiKey);
      } else {
        const body = stringifyJson(binding.result(answer.result));
        if (/^(Get|List)/.test(method)) visit.assertRoomFor(body.length);
        void reply.status(200).type(binding.type).send(body);
      }
      this.metrics.observeCall(method, answer.state ?? 'OK', startedAt);
    } catch (thrown) {
      const error =
        thrown instanceof A2aError ? thrown : a2aErrorOf(explainError(thrown, this.logger));
      sendA2aError(reply, binding, error);
      this.metrics.observeCall(method, error.reason, startedAt);
    }
  }
}

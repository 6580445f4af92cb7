import type { IncomingMessage } from 'node:http';
import { gauge } from '@handfast/telemetry';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Settings } from '../settings.ts';
import { readBody } from './body.ts';
import { Sockets } from './sockets.ts';
import { type Limit, Stock } from './stock.ts';
import { Visit } from './visit.ts';

/** How long a client may send no byte of its body, and take no byte of its reply. */
export const PATIENCE = { senderMs: 10_000, readerMs: 60_000 };
/** A full gateway's callers may all keep their sockets, and as many may be arriving. */
const MIN_SPARE_SOCKETS = 8_192;

const visits = new WeakMap<FastifyRequest, Visit>();

/** Every request that reaches a handler of the public listener has one. */
export const visitOf = (request: FastifyRequest): Visit => visits.get(request) as Visit;

/**
 * Bounds the work that one replica has in hand, and with it every queue behind ingress, for each
 * holder. The admin listener is not bounded, so revoking still works.
 */
export function shareOut(
  fastify: FastifyInstance,
  settings: Pick<Settings, Limit | 'HANDFAST_MAX_REQUEST_SIZE'>,
  holderOf: (request: FastifyRequest) => Promise<string>,
  { senderMs, readerMs } = PATIENCE,
): void {
  const stock = new Stock(settings);
  const spare = Math.max(MIN_SPARE_SOCKETS, 2 * settings.HANDFAST_MAX_OPEN_REQUESTS);
  const sockets = new Sockets(fastify.server, spare);
  gauge('open_requests', 'Public requests that are being answered.', (result) =>
    result.observe(stock.shares.HANDFAST_MAX_OPEN_REQUESTS.total),
  );

  fastify.addHook('onRequest', async (request, reply) => {
    const visit = new Visit(stock, await holderOf(request), reply.raw);
    visits.set(request, visit);
    sockets.occupy(reply.raw, () => visit.end());
    if (visit.isOver) reply.hijack();
  });

  const limits = { maxBytes: settings.HANDFAST_MAX_REQUEST_SIZE, silenceMs: senderMs };
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', (request: FastifyRequest, source: IncomingMessage) =>
    readBody(source, visitOf(request), limits),
  );

  fastify.addHook('preValidation', async (request, reply) => {
    const visit = visitOf(request);
    await visit.takeTurn();
    // Work for a client that has left would count for nobody.
    if (visit.isOver) reply.hijack();
  });

  fastify.addHook('onSend', (request, reply, payload, done) => {
    const visit = visits.get(request);
    visit?.endTurn();
    const isWhole = typeof payload === 'string' || Buffer.isBuffer(payload);
    // A file comes as a stream. If it owed nothing, a reader who stalls could not be displaced.
    visit?.owe(isWhole ? payload.length : Number(reply.getHeader('content-length') ?? 0));
    // The socket's next request may be a long wait.
    reply.raw.setTimeout(readerMs).prependOnceListener('finish', () => reply.raw.setTimeout(0));
    done();
  });
}

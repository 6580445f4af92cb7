import type { ServerResponse } from 'node:http';
import { HandfastError } from '@handfast/errors';
import { gauge, shedCounter } from '@handfast/telemetry';
import type { FastifyInstance } from 'fastify';
import type { Settings } from '../settings.ts';

type Limit = 'HANDFAST_MAX_OPEN_REQUESTS' | 'HANDFAST_MAX_OPEN_SIZE';

/** A response emits this as it becomes a stream. Streams have a limit of their own. */
export const STREAMING = Symbol('streaming');

/** Unlike Fastify's own hooks, `close` also comes for a caller that has left. */
function whenAnswered(response: ServerResponse, release: () => void): void {
  response.on('close', release).on(STREAMING, () => {
    response.off('close', release);
    release();
  });
}

/**
 * Bounds the work that one replica has in hand, and with it every queue behind ingress. The excess
 * is refused before its body is read. The admin listener is not bounded, so revoking still works.
 */
export function limitOpenRequests(fastify: FastifyInstance, limits: Pick<Settings, Limit>): void {
  let requests = 0;
  let bytes = 0;
  gauge('open_requests', 'Public requests that are being answered.', (result) =>
    result.observe(requests),
  );
  const countShed = shedCounter();

  function refusalAt(limit: Limit): HandfastError | undefined {
    if ((limit === 'HANDFAST_MAX_OPEN_SIZE' ? bytes : requests) < limits[limit]) return undefined;
    countShed(limit);
    return new HandfastError('unavailable', `The gateway is at its limit (${limit}).`);
  }

  fastify.addHook('onRequest', (request, reply, done) => {
    const refusal = refusalAt('HANDFAST_MAX_OPEN_REQUESTS') ?? refusalAt('HANDFAST_MAX_OPEN_SIZE');
    if (refusal) return done(refusal);
    requests += 1;
    whenAnswered(reply.raw, () => (requests -= 1));
    done();
  });

  // A body counts once it has come. A declared length would let idle sockets use up the limit.
  fastify.addHook('preValidation', ({ body }, reply, done) => {
    if (!Buffer.isBuffer(body) || reply.raw.closed) return done();
    const refusal = refusalAt('HANDFAST_MAX_OPEN_SIZE');
    if (refusal) return done(refusal);
    const { length } = body;
    bytes += length;
    whenAnswered(reply.raw, () => (bytes -= length));
    done();
  });
}

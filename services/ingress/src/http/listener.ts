import { fastifyStatic } from '@fastify/static';
import { HandfastError } from '@handfast/errors';
import { stringifyJson } from '@handfast/json';
import { type Logger, nestLoggerOf } from '@handfast/service';
import { isTracing } from '@handfast/telemetry';
import type { DynamicModule, Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { Cors } from './cors.ts';
import { traceRequest } from './tracing.ts';

export interface Listener {
  close(): Promise<void>;
}

interface Definition {
  host: string;
  port: number;
  bodyLimit: number;
  modules: (Type | DynamicModule)[];
  cors?: Cors;
  drainMs: number;
  logger: Logger;
}

/** A Connection Token carries its policies, and travels in a header. */
const MAX_HEADER_BYTES = 64 * 1024;
/** For receiving a request, not for answering it. */
const RECEIVE_TIMEOUT_MS = 60_000;
/** Past Node's 511, one caller's burst of sockets would have the kernel drop everyone's. */
const BACKLOG = 8_192;
/** Node looks for requests that are past that time only so often. */
const CHECK_EVERY_MS = 5_000;

export async function listen({
  host,
  port,
  bodyLimit,
  modules,
  cors,
  drainMs,
  logger,
}: Definition): Promise<Listener> {
  const adapter = new FastifyAdapter({
    bodyLimit,
    http: { maxHeaderSize: MAX_HEADER_BYTES, connectionsCheckingInterval: CHECK_EVERY_MS },
    requestTimeout: RECEIVE_TIMEOUT_MS,
    // A request that arrives on an open connection during the drain is answered like any other.
    return503OnClosing: false,
    routerOptions: {
      maxParamLength: 2_048,
      ignoreTrailingSlash: true,
      ignoreDuplicateSlashes: true,
    },
  });
  const fastify = adapter.getInstance();
  // Node keeps the address once it is read, and has none to read after the client has hung up.
  fastify.server.on('connection', (socket) => socket.remoteAddress);
  // Handlers get the bytes, and read them under our own limits.
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', { parseAs: 'buffer' }, (_, body, done) => done(null, body));
  fastify.setReplySerializer((payload) => stringifyJson(payload));
  // For `reply.sendFile` alone: it adds no route.
  void fastify.register(fastifyStatic, { serve: false, preCompressed: true });
  if (isTracing()) fastify.addHook('onRequest', traceRequest);
  if (cors) adapter.enableCors(cors);

  const app = await NestFactory.create<NestFastifyApplication>(
    { module: class ListenerModule {}, imports: modules },
    adapter,
    { bodyParser: false, abortOnError: false, logger: nestLoggerOf(logger) },
  );
  try {
    await app.init();
    await fastify.listen({ host, port, backlog: BACKLOG });
  } catch (cause) {
    await app.close();
    const { code, message } = cause as NodeJS.ErrnoException;
    const problem = code === 'EADDRINUSE' ? 'the port is in use' : message;
    const address = `${host || '[::]'}:${port}`;
    throw new HandfastError('cannot_start', `Cannot listen on ${address}: ${problem}.`, { cause });
  }

  return {
    async close() {
      // A connection that was busy when closing began would otherwise be kept alive.
      const idle = setInterval(() => fastify.server.closeIdleConnections(), 50);
      const overdue = setTimeout(() => fastify.server.closeAllConnections(), drainMs + 2_000);
      await app.close();
      clearInterval(idle);
      clearTimeout(overdue);
    },
  };
}

import { entrySpan, markFailed, SpanKind, within } from '@handfast/telemetry';
import type { onRequestHookHandler } from 'fastify';

const UNTRACED = new Set([undefined, '/healthz', '/readyz', '/metrics']);

/** Opens a request's span. It is named for the route's pattern, never for the path that was sent. */
export const traceRequest: onRequestHookHandler = (request, reply, done) => {
  const route = request.routeOptions.url;
  if (UNTRACED.has(route)) return within(undefined, done);
  const span = entrySpan(`${request.method} ${route}`, request.headers['traceparent'], {
    kind: SpanKind.SERVER,
    attributes: { 'http.request.method': request.method, 'http.route': route },
  });
  reply.raw.once('close', () => {
    span?.setAttribute('http.response.status_code', reply.statusCode);
    if (span && reply.statusCode >= 500) markFailed(span, undefined);
    span?.end();
  });
  within(span, done);
};

import type { FastifyAdapter } from '@nestjs/platform-fastify';
import { segmentsOf } from './input.ts';

export type Cors = Parameters<FastifyAdapter['enableCors']>[0];

/** By path, since a preflight is not routed as the request that it asks about will be. */
const PUBLIC_DOCUMENT =
  /^((id\/[^/]+\/(peers\/[^/]+\/)?)?(\.well-known\/)?[\w-]+\.(json|jwt)|ledger\/\w+|registry)$/;
const PREFLIGHT_MAX_AGE_S = 600;

export const isPublicDocument = (url: string): boolean =>
  PUBLIC_DOCUMENT.test(segmentsOf(url).join('/'));

/**
 * Any page may read the public documents, and pages of `origins` may use the rest of the public
 * listener. A caller shows a token, so cookies are never allowed.
 */
export function corsFor(origins: string[]): Cors {
  const documents = {
    origin: '*',
    methods: 'GET, HEAD',
    exposedHeaders: 'ETag',
    maxAge: PREFLIGHT_MAX_AGE_S,
  };
  const calls = {
    origin: origins,
    methods: 'GET, HEAD, POST, DELETE',
    exposedHeaders: 'A2A-Extensions, X-A2A-Extensions, WWW-Authenticate, Retry-After',
    maxAge: PREFLIGHT_MAX_AGE_S,
  };
  return {
    delegator({ url, headers }, choose) {
      if (isPublicDocument(url)) choose(null, documents);
      else choose(null, headers.origin === undefined ? { origin: false } : calls);
    },
  };
}

import { createHmac } from 'node:crypto';
import { HandfastError } from '@handfast/errors';
import type { FastifyRequest } from 'fastify';

export function csrfTokenOf(sessionToken: string): string {
  return createHmac('sha256', sessionToken).update('csrf').digest('base64url');
}

/** SameSite does not keep out a sibling host or another port. Browsers tell us of those here. */
export function assertOwnPage({ headers }: FastifyRequest): void {
  const site = headers['sec-fetch-site'];
  // Over plain HTTP, off loopback, they send only the origin.
  const isOwn =
    site === undefined
      ? headers.origin === undefined || URL.parse(headers.origin)?.host === headers.host
      : site === 'same-origin' || site === 'none';
  if (!isOwn)
    throw new HandfastError('not_permitted', "The request comes from another site's page.");
}

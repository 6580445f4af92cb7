import { sha256 } from '@handfast/evidence';
import type { FastifyReply, FastifyRequest } from 'fastify';

export interface Document {
  body: string;
  /** In seconds since 1970. */
  modified?: number;
  /** Only its reader may keep it, and must ask each time whether it still may. */
  isPrivate?: boolean;
}

/** RFC 9110 §13.2.2: where a request has both conditions, the tag decides. */
function isHeldAlready({ headers }: FastifyRequest, etag: string, modified?: number): boolean {
  const { 'if-none-match': tags, 'if-modified-since': since = '' } = headers;
  if (tags !== undefined) return tags === '*' || tags.includes(etag);
  return modified !== undefined && Date.parse(since) >= modified * 1000;
}

/** Sends a document, or 304 to a client that has it. */
export function sendDocument(
  reply: FastifyReply,
  { body, modified, isPrivate }: Document,
  { type = 'application/json', maxAge = 60 } = {},
): void {
  const etag = `"${sha256(body)}"`;
  reply.headers({
    etag,
    'cache-control': isPrivate ? 'private, no-cache' : `public, max-age=${maxAge}`,
  });
  // §8.8.2.1: never a time to come.
  if (modified !== undefined)
    reply.header('last-modified', new Date(Math.min(modified * 1000, Date.now())).toUTCString());
  if (isHeldAlready(reply.request, etag, modified)) void reply.status(304).send();
  else void reply.type(type).send(body);
}

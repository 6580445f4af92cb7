import type { FastifyRequest } from 'fastify';
import { joined } from '../http/input.ts';

const MAX_EXTENSIONS = 32;

export function versionHeaderOf({ headers, query }: FastifyRequest): string | undefined {
  return (
    joined(headers['a2a-version']) ||
    joined((query as Record<string, string | undefined>)['A2A-Version'])
  );
}

/** The URIs that the caller asks for, under the 1.0 or the 0.3 name of the header. */
export function extensionsOf({ headers }: FastifyRequest): string[] {
  const listed = [headers['a2a-extensions'], headers['x-a2a-extensions']].flatMap(
    (value) => joined(value)?.split(',') ?? [],
  );
  return listed.flatMap((uri) => uri.trim() || []).slice(0, MAX_EXTENSIONS);
}

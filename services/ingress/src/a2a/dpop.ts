import { randomUUID } from 'node:crypto';
import { verifyDpopProof } from '@handfast/arp';
import type { Credentials } from '@handfast/contracts';
import type { FastifyRequest } from 'fastify';
import { joined } from '../http/input.ts';

type Shown = Omit<Credentials, 'callee'>;

/** A request that is asked about twice must not seem to replay its own proof. */
const shown = new WeakMap<FastifyRequest, Shown>();

/** The token and proof of a request under RFC 9449's scheme, if it is one. */
export function dpopCredentialsOf(request: FastifyRequest, publicUrl: string): Shown | undefined {
  const credentials = shown.get(request) ?? verify(request, publicUrl);
  if (credentials) shown.set(request, credentials);
  return credentials;
}

function verify(
  { headers, method, params, url: path }: FastifyRequest,
  publicUrl: string,
): Shown | undefined {
  const token = /^dpop\s+(\S.*)$/i.exec(headers.authorization?.trim() ?? '')?.[1];
  if (!token) return undefined;
  // Without a name in the path, `Host` has been found to be one of the agent's own.
  const origin = (params as { name?: string }).name ? publicUrl : `https://${headers.host}`;
  const request = { method, url: origin + path, token };
  const verdict = verifyDpopProof(joined(headers['dpop']) ?? '', request, new Date());
  return {
    bearer: token,
    proof: verdict.ok
      ? { method: 'dpop', key: verdict.key, nonce: verdict.jti, request: randomUUID() }
      : { method: 'dpop', fault: verdict.fault },
  };
}

/** The `WWW-Authenticate` header that goes with a refusal (§7.1). */
export function challengeOf(reason: string | undefined): string {
  if (!reason?.startsWith('proof_')) return 'Bearer';
  return `DPoP ${reason === 'proof_required' ? '' : 'error="invalid_dpop_proof", '}algs="EdDSA"`;
}

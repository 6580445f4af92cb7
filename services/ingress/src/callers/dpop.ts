import { randomUUID } from 'node:crypto';
import { verifyDpopProof } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import { FindConnectionOfToken } from '@handfast/contracts';
import { ownUrlAt, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { joined } from '../http/input.ts';
import { Identities, type Identity } from '../identities/identities.ts';
import type { Settings } from '../settings.ts';
import type { CredentialKind, Holder, Shown } from './credential-kind.ts';

const SCHEME = /^dpop\s+(\S.*)$/i;

const tokenOf = ({ headers }: FastifyRequest): string | undefined =>
  SCHEME.exec(headers.authorization?.trim() ?? '')?.[1];

/** A Connection Token with a proof, under RFC 9449's scheme. */
@Injectable()
export class DpopCredential implements CredentialKind {
  /** A request that is asked about twice must not seem to replay its own proof. */
  private readonly shown = new WeakMap<FastifyRequest, Promise<Shown>>();

  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly identities: Identities,
    private readonly bus: Bus,
  ) {}

  isShownBy(request: FastifyRequest): boolean {
    return tokenOf(request) !== undefined;
  }

  /** Nothing is remembered: a token that is bound to a key says nothing without its own proof. */
  async holderOf(request: FastifyRequest): Promise<Holder> {
    const { credentials } = await this.read(request, await this.identities.of(request));
    return (await this.bus.call(FindConnectionOfToken, credentials)).connectionId;
  }

  read(request: FastifyRequest, { did }: Identity): Promise<Shown> {
    const shown = this.shown.get(request) ?? this.verify(request, did);
    this.shown.set(request, shown);
    return shown;
  }

  private async verify(request: FastifyRequest, callee: string): Promise<Shown> {
    const { headers, method, params, url: path } = request;
    const token = tokenOf(request) ?? '';
    // Without a name in the path, `Host` has been found to be one of the agent's own.
    const origin = (params as { name?: string }).name
      ? (ownUrlAt(this.settings, headers.host) ?? this.settings.HANDFAST_PUBLIC_URL)
      : `https://${headers.host}`;
    const signed = { method, url: origin + path, token };
    const verdict = await verifyDpopProof(joined(headers['dpop']) ?? '', signed, new Date());
    const found = verdict.ok
      ? { key: verdict.key, nonce: verdict.jti, request: randomUUID() }
      : { fault: verdict.fault };
    return { credentials: { callee, bearer: token, proof: { method: 'dpop', ...found } } };
  }
}

/** The `WWW-Authenticate` header that goes with a refusal (§7.1). */
export function challengeOf(reason: string | undefined): string {
  if (!reason?.startsWith('proof_')) return 'Bearer';
  return `DPoP ${reason === 'proof_required' ? '' : 'error="invalid_dpop_proof", '}algs="EdDSA"`;
}

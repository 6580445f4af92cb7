import { bearerOf } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import { FindConnectionOfToken } from '@handfast/contracts';
import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Identities, type Identity } from '../identities/identities.ts';
import type { CredentialKind, Holder, Remember, Shown } from './credential-kind.ts';

/** A Connection Token alone. */
@Injectable()
export class BearerCredential implements CredentialKind {
  constructor(
    private readonly identities: Identities,
    private readonly bus: Bus,
  ) {}

  /** A request with no credential goes this way too, so that policy records its refusal. */
  isShownBy(): boolean {
    return true;
  }

  async holderOf(request: FastifyRequest, remember: Remember): Promise<Holder> {
    const bearer = bearerOf(request.headers.authorization);
    if (!bearer) return null;
    const { did: callee } = await this.identities.of(request);
    return remember(
      ['token', callee, bearer],
      async () => (await this.bus.call(FindConnectionOfToken, { callee, bearer })).connectionId,
    );
  }

  async read({ headers }: FastifyRequest, { did }: Identity): Promise<Shown> {
    return { credentials: { callee: did, bearer: bearerOf(headers.authorization) } };
  }
}

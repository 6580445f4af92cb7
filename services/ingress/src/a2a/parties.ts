import { bearerOf } from '@handfast/arp';
import type { Credentials } from '@handfast/contracts';
import { SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Identities, type Identity } from '../identities/identities.ts';
import { Peers } from '../peers/peers.ts';
import { type Settings } from '../settings.ts';
import { dpopCredentialsOf } from './dpop.ts';
import { PassedHeaders } from './passed-headers.ts';

export interface RequestParties {
  identity: Identity;
  credentials: Credentials;
  /** The request's headers that go on to the callee with a message. */
  passedHeaders: () => Promise<Record<string, string> | undefined>;
  /** The API key that admitted it to a per-peer endpoint. */
  apiKey?: string;
  /** Set on a per-peer endpoint, where `identity` is the caller. Gives the peer's card. */
  peerCard?: (isLegacy: boolean) => Promise<object>;
}

/** Whom a request is for, and what its sender shows. Only policy judges that. */
@Injectable()
export class Parties {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly identities: Identities,
    private readonly peers: Peers,
    private readonly passed: PassedHeaders,
  ) {}

  async of(request: FastifyRequest): Promise<RequestParties> {
    const identity = await this.identities.of(request);
    if ('peer' in (request.params as object)) {
      const line = await this.peers.of(request);
      const peerCard = (isLegacy: boolean): Promise<object> =>
        this.peers.cardOf(request, line, isLegacy);
      return {
        identity,
        credentials: line.credentials,
        passedHeaders: () =>
          this.passed.of(request.headers, line.credentials.callee, line.forwardHeaders),
        peerCard,
        apiKey: bearerOf(request.headers.authorization),
      };
    }
    const shown = dpopCredentialsOf(request, this.settings.HANDFAST_PUBLIC_URL) ?? {
      bearer: bearerOf(request.headers.authorization),
    };
    return {
      identity,
      credentials: { callee: identity.did, ...shown },
      passedHeaders: () => this.passed.of(request.headers, identity.did),
    };
  }
}

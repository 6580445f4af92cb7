import { bearerOf } from '@handfast/arp';
import type { Credentials } from '@handfast/contracts';
import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Identities, type Identity } from '../identities/identities.ts';

export interface RequestParties {
  identity: Identity;
  credentials: Credentials;
}

/** Whom a request is for, and what its sender shows. Only policy judges that. */
@Injectable()
export class Parties {
  constructor(private readonly identities: Identities) {}

  async of(request: FastifyRequest): Promise<RequestParties> {
    const identity = await this.identities.of(request);
    const bearer = bearerOf(request.headers.authorization);
    return { identity, credentials: { callee: identity.did, bearer } };
  }
}

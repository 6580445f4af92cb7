import { timingSafeEqual } from 'node:crypto';
import { bearerOf } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import { CheckApiKey, type KeyScope } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { sha256 } from '@handfast/evidence';
import { SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { Settings } from '../settings.ts';

/** Who is asking. Their commands are recorded under `actor`. */
export type Principal = KeyScope & { actor: string };

const ADMIN: Principal = { actor: 'admin', role: 'admin', tenant: null, agent: null };

/** Tells who holds a request's bearer. Nothing is cached, so a revoked key stops at once. */
@Injectable()
export class Principals {
  private readonly adminDigest: Buffer;

  constructor(
    @Inject(SETTINGS) settings: Settings,
    private readonly bus: Bus,
  ) {
    this.adminDigest = Buffer.from(sha256(settings.HANDFAST_ADMIN_TOKEN));
  }

  /** Throws `unauthenticated`. */
  async of({ headers }: FastifyRequest): Promise<Principal> {
    const key = bearerOf(headers.authorization) ?? '';
    if (timingSafeEqual(Buffer.from(sha256(key)), this.adminDigest)) return ADMIN;
    const apiKey = key && (await this.bus.call(CheckApiKey, { key })).apiKey;
    if (!apiKey) {
      throw new HandfastError('unauthenticated', 'The token is missing, wrong or revoked.');
    }
    const { id: actor, role, tenant, agent } = apiKey;
    return { actor, role, tenant, agent };
  }
}

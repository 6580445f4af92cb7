import { timingSafeEqual } from 'node:crypto';
import { bearerOf } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import {
  ADMIN_ACTOR,
  CheckApiKey,
  CheckSession,
  type KeyScope,
  type Role,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { sha256 } from '@handfast/evidence';
import { Halt, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { Settings } from '../settings.ts';
import { Cookies } from './cookies.ts';
import { assertOwnPage, csrfTokenOf } from './csrf.ts';

/** Who is asking, in the one role that they ask in. Their commands are recorded under `actor`. */
export type Principal = Omit<KeyScope, 'owner'> & { actor: string };

/** Who is asking, with every role that they hold. */
export interface Visitor extends Pick<Principal, 'actor' | 'tenant' | 'agent'> {
  name: string;
  roles: Role[];
  owners: string[];
  session?: { id: string; csrfToken: string };
}

type KeyHolder = KeyScope & { actor: string };

const ADMIN: KeyHolder = {
  actor: ADMIN_ACTOR,
  role: 'admin',
  tenant: null,
  agent: null,
  owner: null,
};

function isSame(given: string, expected: string): boolean {
  return timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(expected)));
}

/** Tells who is behind a request. Nothing is cached, so what is revoked stops at once. */
@Injectable()
export class Principals {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly cookies: Cookies,
    private readonly halt: Halt,
    private readonly bus: Bus,
  ) {}

  /** The holder of the bearer. Throws `unauthenticated`. */
  async of({ headers }: FastifyRequest): Promise<KeyHolder> {
    const key = bearerOf(headers.authorization) ?? '';
    if (isSame(key, this.settings.HANDFAST_ADMIN_TOKEN)) return ADMIN;
    // Keys and sessions are in the database, and a restore may have brought revoked ones back.
    await this.halt.assertLifted();
    const apiKey = key && (await this.bus.call(CheckApiKey, { key })).apiKey;
    if (!apiKey) {
      throw new HandfastError('unauthenticated', 'The token is missing, wrong or revoked.');
    }
    const { id: actor, role, tenant, agent, owner } = apiKey;
    return { actor, role, tenant, agent, owner };
  }

  /** For the admin listener, where a session's cookie will do if there is no bearer. */
  async visitorOf(request: FastifyRequest): Promise<Visitor> {
    const token = this.cookies.read(request, 'session');
    if (token && !request.headers.authorization) return this.signedIn(request, token);
    const { role, owner, ...rest } = await this.of(request);
    return { ...rest, name: rest.actor, roles: [role], owners: owner ? [owner] : [] };
  }

  private async signedIn(request: FastifyRequest, token: string): Promise<Visitor> {
    assertOwnPage(request);
    await this.halt.assertLifted();
    const { session } = await this.bus.call(CheckSession, { token });
    if (!session) throw new HandfastError('unauthenticated', 'The session is over. Sign in again.');
    const csrfToken = csrfTokenOf(token);
    if (request.method === 'POST' && !isSame(String(request.headers['x-csrf-token']), csrfToken))
      throw new HandfastError('not_permitted', 'The X-CSRF-Token header is missing or wrong.');
    const { id, actor, name, roles, owners } = session;
    return { actor, name, roles, owners, tenant: null, agent: null, session: { id, csrfToken } };
  }
}

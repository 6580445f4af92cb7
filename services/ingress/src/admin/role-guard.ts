import { timingSafeEqual } from 'node:crypto';
import type { Role } from '@handfast/admin-api';
import { bearerOf } from '@handfast/arp';
import { HandfastError } from '@handfast/errors';
import { sha256 } from '@handfast/evidence';
import { SETTINGS } from '@handfast/service';
import { type CanActivate, type ExecutionContext, Inject, Injectable } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyRequest } from 'fastify';
import type { Settings } from '../settings.ts';
import { RouteOf } from './routing.ts';

/** Whoever holds the admin token. Their commands are recorded under this name. */
export const ADMIN: { actor: string; role: Role } = { actor: 'admin', role: 'admin' };

export const Open = Reflector.createDecorator<void>();

/** Refuses every route that neither is `Open` nor names a role that the caller has. */
@Injectable()
export class RoleGuard implements CanActivate {
  private readonly expected: Buffer;

  constructor(
    @Inject(SETTINGS) settings: Settings,
    private readonly reflector: Reflector,
  ) {
    this.expected = Buffer.from(sha256(settings.HANDFAST_ADMIN_TOKEN));
  }

  canActivate(context: ExecutionContext): boolean {
    if (this.reflector.get<unknown>(Open.KEY, context.getClass())) return true;
    const token = bearerOf(
      context.switchToHttp().getRequest<FastifyRequest>().headers.authorization,
    );
    if (!timingSafeEqual(Buffer.from(sha256(token ?? '')), this.expected)) {
      throw new HandfastError('unauthenticated', 'The admin token is missing or wrong.');
    }
    if (this.reflector.get(RouteOf, context.getHandler())?.role !== ADMIN.role) {
      throw new HandfastError('not_permitted', 'This token may not use this route.');
    }
    return true;
  }
}

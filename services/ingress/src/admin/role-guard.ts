import { roleFor } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import { HandfastError } from '@handfast/errors';
import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyReply } from 'fastify';
import { Holdings } from '../access/holdings.ts';
import { narrowForOwner } from '../access/owner-rules.ts';
import { Principals } from '../access/principals.ts';
import { type AdmittedRequest, inputOf, RouteOf } from './routing.ts';

export const Open = Reflector.createDecorator<void>();

/** Lets only an admin through, unless the route is `Open` or names one of the visitor's roles. */
@Injectable()
export class RoleGuard implements CanActivate {
  constructor(
    private readonly principals: Principals,
    private readonly reflector: Reflector,
    private readonly bus: Bus,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    if (this.reflector.get<unknown>(Open.KEY, context.getClass())) return true;
    const http = context.switchToHttp();
    const request = http.getRequest<AdmittedRequest>();
    http
      .getResponse<FastifyReply>()
      .headers({ 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' });

    const route = this.reflector.get(RouteOf, context.getHandler());
    const visitor = await this.principals.visitorOf(request);
    request.visitor = visitor;
    const { actor, roles, owners, tenant, agent } = visitor;
    const role = roleFor(route, roles);
    if (!role)
      throw new HandfastError('not_permitted', `The role ${roles.join(' or ')} may not do this.`);

    const input = { ...inputOf(route, request), actor };
    request.principal = { actor, role, tenant, agent };
    request.input =
      role === 'owner'
        ? await narrowForOwner(route, await Holdings.of(this.bus, owners), input)
        : input;
    return true;
  }
}

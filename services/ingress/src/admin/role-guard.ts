import { HandfastError } from '@handfast/errors';
import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { Principals } from '../access/principals.ts';
import { type AdmittedRequest, RouteOf } from './routing.ts';

export const Open = Reflector.createDecorator<void>();

/** Lets only an admin through, unless the route is `Open` or names the caller's role. */
@Injectable()
export class RoleGuard implements CanActivate {
  constructor(
    private readonly principals: Principals,
    private readonly reflector: Reflector,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    if (this.reflector.get<unknown>(Open.KEY, context.getClass())) return true;
    const request = context.switchToHttp().getRequest<AdmittedRequest>();
    request.principal = await this.principals.of(request);
    const { role } = request.principal;
    if (
      role === 'admin' ||
      this.reflector.get(RouteOf, context.getHandler()).roles?.includes(role)
    ) {
      return true;
    }
    throw new HandfastError('not_permitted', `The role ${role} may not use this route.`);
  }
}

import { isObject, parseJson } from '@handfast/a2a';
import type { Route } from '@handfast/admin-api';
import { HandfastError } from '@handfast/errors';
import {
  applyDecorators,
  createParamDecorator,
  HttpCode,
  RequestMapping,
  RequestMethod,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyRequest } from 'fastify';
import type { Principal } from '../access/principals.ts';
import { parseInput } from '../http/input.ts';

/** A request that the guard has let through. */
export type AdmittedRequest = FastifyRequest & { principal: Principal };

export const RouteOf = Reflector.createDecorator<Route>();

/** Makes a method the handler of one of the admin API's routes. */
export function Serves(route: Route): MethodDecorator {
  const path = route.path.replace(/\{(\w+)\}/g, ':$1');
  return applyDecorators(
    RequestMapping({ path, method: RequestMethod[route.method] }),
    HttpCode(200),
    RouteOf(route),
  );
}

/** The route's validated input, and its actor. An unknown member is refused: it may be misspelt. */
export const Input = createParamDecorator((_: unknown, context) => {
  const route = new Reflector().get(RouteOf, context.getHandler());
  const { params, query, body, principal } = context.switchToHttp().getRequest<AdmittedRequest>();
  const bytes = body as Buffer | undefined;
  const given =
    route.method === 'GET' ? { ...(query as object) } : bytes?.length ? parseJson(bytes) : {};
  if (!isObject(given))
    throw new HandfastError('invalid_request', 'The body must be a JSON object.');
  const input = parseInput(route.input.strict(), { ...given, ...(params as object) });
  return { ...input, actor: principal.actor };
});

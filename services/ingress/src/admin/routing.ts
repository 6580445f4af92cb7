import { isObject, parseExactJson, parseJson } from '@handfast/a2a';
import { type Route, ROUTES } from '@handfast/admin-api';
import { invalidRequest } from '@handfast/errors';
import {
  applyDecorators,
  createParamDecorator,
  HttpCode,
  RequestMapping,
  RequestMethod,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyRequest } from 'fastify';
import type { Principal, Visitor } from '../access/principals.ts';
import { parseInput } from '../http/input.ts';

/** A request that the guard has let through. */
export type AdmittedRequest = FastifyRequest & {
  visitor: Visitor;
  principal: Principal;
  input: object;
};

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

/** A schema is compiled at its first use, so each is made once. */
const STRICT_INPUTS = new Map<Route, Route['input']>();

/** An unknown member is refused: it may be misspelt. */
function strictInputOf(route: Route): Route['input'] {
  const schema = STRICT_INPUTS.get(route) ?? route.input.strict();
  STRICT_INPUTS.set(route, schema);
  return schema;
}

export function inputOf(route: Route, { params, query, body }: FastifyRequest): object {
  const bytes = body as Buffer | undefined;
  const parse = route === ROUTES.sendCall ? parseExactJson : parseJson;
  const given =
    route.method === 'GET' ? { ...(query as object) } : bytes?.length ? parse(bytes) : {};
  if (!isObject(given)) throw invalidRequest('The body must be a JSON object.');
  return parseInput(strictInputOf(route), { ...given, ...(params as object) });
}

/** The route's validated input, with its actor, and narrowed if an owner asks. */
export const Input = createParamDecorator(
  (_: unknown, context) => context.switchToHttp().getRequest<AdmittedRequest>().input,
);

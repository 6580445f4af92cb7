import { type InputOf, roleFor, type Route, ROUTES } from '@handfast/admin-api';
import type { Bus } from '@handfast/bus';
import { ERROR_STATUS, HandfastError, invalidRequest } from '@handfast/errors';
import { z } from 'zod';
import { parseInput } from '../http/input.ts';
import { Holdings } from './holdings.ts';
import { assertOwnerMay } from './owner-rules.ts';
import type { Visitor } from './principals.ts';

type Question = InputOf<typeof ROUTES.checkPermissions>['questions'][number];

const BY_NAME = new Map(Object.entries<Route>(ROUTES));

/** A schema is compiled at its first use, so each is made once. */
const PARTIAL_INPUTS = new Map<Route, z.ZodObject>();

function partialInputOf(route: Route): z.ZodObject {
  const schema = PARTIAL_INPUTS.get(route) ?? z.strictObject(route.input.shape).partial();
  PARTIAL_INPUTS.set(route, schema);
  return schema;
}

/** A rule counts on the required members, so one that reads a missing one is stopped there. */
function inputAbout(route: Route, about: object): object {
  const input = parseInput(partialInputOf(route), about);
  for (const [member, schema] of Object.entries(route.input.shape)) {
    if (member in input || z.safeParse(schema, undefined).success) continue;
    Object.defineProperty(input, member, {
      get(): never {
        throw invalidRequest(`The question must give ${member}.`);
      },
    });
  }
  return input;
}

function routeOf(operation: string): Route {
  const route = BY_NAME.get(operation);
  if (route) return route;
  throw invalidRequest(`There is no operation ${operation}.`);
}

/** What is missing, or badly named, is answered as what is another's. An outage is no answer. */
function isRefusal(error: unknown): boolean {
  return error instanceof HandfastError && ERROR_STATUS[error.code] < 500;
}

/** Whether the guard would let each request through, by the same rules. Nothing is done. */
export async function permissionsOf(
  bus: Bus,
  { roles, owners }: Visitor,
  questions: Question[],
): Promise<boolean[]> {
  const asked = questions.map(({ operation, about }) => ({ route: routeOf(operation), about }));
  const own = await Holdings.of(bus, owners);
  return Promise.all(
    asked.map(async ({ route, about }) => {
      const role = roleFor(route, roles);
      if (role !== 'owner') return role !== undefined;
      if (Object.keys(about).length === 0) return true;
      try {
        await assertOwnerMay(route, own, inputAbout(route, about));
        return true;
      } catch (error) {
        if (isRefusal(error)) return false;
        throw error;
      }
    }),
  );
}

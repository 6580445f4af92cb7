import { z } from 'zod';
import { ErrorBody, pathParametersOf, rolesOf, type Route } from './route.ts';
import { ROUTES } from './routes/index.ts';

function schemaOf(schema: z.ZodType, io: 'input' | 'output'): object {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return rest;
}

function jsonContent(schema: z.ZodType, io: 'input' | 'output'): object {
  return { content: { 'application/json': { schema: schemaOf(schema, io) } } };
}

function operationOf(operationId: string, route: Route): object {
  const inPath = pathParametersOf(route);
  const members: [string, z.ZodType][] = Object.entries(route.input.shape);
  const isParameter = (name: string): boolean => route.method === 'GET' || inPath.includes(name);
  const body = members.filter(([name]) => !isParameter(name));
  return {
    operationId,
    summary: route.summary,
    security: rolesOf(route).map((role) => ({ bearer: [role] })),
    parameters: members
      .filter(([name]) => isParameter(name))
      .map(([name, schema]) => ({
        name,
        in: inPath.includes(name) ? 'path' : 'query',
        required: !schema.safeParse(undefined).success,
        schema: schemaOf(schema, 'input'),
      })),
    ...(body.length > 0 && {
      requestBody: jsonContent(z.strictObject(Object.fromEntries(body)), 'input'),
    }),
    responses: {
      200: {
        description: 'Done.',
        ...(route.mediaType
          ? { content: { [route.mediaType]: {} } }
          : jsonContent(route.output, 'output')),
      },
      default: { description: 'Refused or failed.', ...jsonContent(ErrorBody, 'output') },
    },
  };
}

export function openApiDocument(): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const [operationId, route] of Object.entries<Route>(ROUTES)) {
    (paths[route.path] ??= {})[route.method.toLowerCase()] = operationOf(operationId, route);
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Handfast admin API', version: '1' },
    paths,
    components: { securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } } },
  };
}

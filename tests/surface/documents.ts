// What a running gateway says of itself in its OpenAPI and AsyncAPI documents.
import type { Gateway } from '../support/gateway.ts';
import { membersIn } from './members.ts';
import type { Surface } from './surface.ts';

const JSON_TYPE = 'application/json';

export async function adminRoutesOf({ api }: Gateway): Promise<Surface> {
  const document = await api('/openapi.json');
  const surface: Surface = {};
  for (const [path, operations] of Object.entries<object>(document.paths)) {
    for (const [method, operation] of Object.entries<any>(operations)) {
      const { operationId, security, parameters = [], requestBody, responses } = operation;
      const body = requestBody?.content[JSON_TYPE].schema ?? { type: 'object' };
      const query = parameters.filter((parameter: any) => parameter.in === 'query');
      const inQuery = {
        type: 'object',
        properties: Object.fromEntries(query.map(({ name, schema }: any) => [name, schema])),
        required: query.flatMap(({ name, required }: any) => (required ? name : [])),
      };
      const { content } = responses[200];
      surface[`${method.toUpperCase()} ${path}`] = {
        operation: operationId,
        roles: security.flatMap(({ bearer }: any) => bearer).join(' '),
        ...membersIn('takes', method === 'get' ? inQuery : body, document),
        ...(content[JSON_TYPE]
          ? membersIn('gives', content[JSON_TYPE].schema, document)
          : { type: Object.keys(content).join(' ') }),
      };
      surface['any failure'] = membersIn(
        'gives',
        responses.default.content[JSON_TYPE].schema,
        document,
      );
    }
  }
  return surface;
}

export async function tapsOf({ api }: Gateway): Promise<Surface> {
  const document = await api('/asyncapi.json');
  const surface: Surface = {};
  for (const { address, messages } of Object.values<any>(document.channels)) {
    const [{ payload }] = Object.values<any>(messages);
    surface[address] = membersIn('gives', payload, document);
  }
  return surface;
}

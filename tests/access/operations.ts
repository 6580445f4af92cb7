import { request } from 'undici';

/** The admin API as its OpenAPI document describes it, by operationId. */
export async function operationsOf(adminUrl: string) {
  const { paths }: any = await (await fetch(`${adminUrl}/openapi.json`)).json();
  const operations = new Map<string, { method: string; path: string; roles: string[] }>();
  for (const [path, methods] of Object.entries<object>(paths)) {
    for (const [method, { operationId, security }] of Object.entries<any>(methods)) {
      const roles = security.flatMap(({ bearer }: any) => bearer ?? []);
      operations.set(operationId, { method: method.toUpperCase(), path, roles });
    }
  }

  async function invoke(name: string, token: string, input: object, origin = adminUrl) {
    const { method, path } = operations.get(name)!;
    const rest: Record<string, any> = { ...input };
    const filled = path.replace(/\{(\w+)\}/g, (_, member) => {
      const value = rest[member] ?? 'x';
      delete rest[member];
      return encodeURIComponent(value);
    });
    const query = method === 'GET' ? `?${new URLSearchParams(rest).toString()}` : '';
    const response = await request(origin + filled + query, {
      method,
      headers: token ? { authorization: `Bearer ${token}` } : {},
      ...(method === 'POST' && { body: JSON.stringify(rest) }),
    });
    return { status: response.statusCode, text: await response.body.text() };
  }

  return { all: operations, invoke };
}

import { type Call, callOf, paramsFrom } from '../calls.ts';
import { type Dialect, versionOf } from '../dialects/dialect.ts';
import { A2aError } from '../errors.ts';
import { paramsFromProto } from './proto.ts';
import { routeOf } from './routes.ts';

export interface RestRequest {
  verb: string;
  /** What follows the interface's URL and a slash. */
  path: string;
  /** The JSON body of a POST, else the query. */
  input: unknown;
  versionHeader: string | undefined;
}

const LEGACY_PREFIX = 'v1/';

/** 0.3 has its routes under `v1/`, and 1.0 dropped that. */
export const restDialectOf = (path: string): Dialect =>
  path.startsWith(LEGACY_PREFIX) ? '0.3' : '1.0';

/** Validates an HTTP+JSON request. The path tells the version, so the header need only agree. */
export function decodeRestRequest({ verb, path, input, versionHeader }: RestRequest): {
  dialect: Dialect;
  call: Call;
} {
  const dialect = restDialectOf(path);
  const isLegacy = dialect === '0.3';
  const { method, ids } = routeOf(verb, isLegacy ? path.slice(LEGACY_PREFIX.length) : path);
  if (isLegacy && method === 'ListTasks')
    throw new A2aError('METHOD_NOT_FOUND', 'Tasks are listed in A2A 1.0 only.');
  if (versionHeader?.trim() && versionOf(versionHeader) !== dialect)
    throw new A2aError(
      'VERSION_NOT_SUPPORTED',
      `This route is of A2A ${dialect}. This agent speaks 1.0, and 0.3 under /v1.`,
    );
  const given = paramsFrom(input);
  const params = { ...(isLegacy ? paramsFromProto(given) : given), ...paramsFrom(ids) };
  return { dialect, call: callOf(method, params, '1.0') };
}

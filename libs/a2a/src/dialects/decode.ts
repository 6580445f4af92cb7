import { isObject, type JsonObject } from '../json.ts';

// These bring JSON of any dialect into the 1.0 shape, ready to be validated. Whatever is not as
// expected is left as it is, for the schema to report.

const ROLES = new Map<unknown, string>([
  ['user', 'ROLE_USER'],
  ['agent', 'ROLE_AGENT'],
  [1, 'ROLE_USER'],
  [2, 'ROLE_AGENT'],
]);

/** In Protobuf's JSON, null means unset, and so does an empty string outside a oneof. */
export function withoutUnset(json: JsonObject): JsonObject {
  const isSet = ([name, value]: [string, unknown]): boolean =>
    value !== null &&
    value !== undefined &&
    (value !== '' || name === 'text' || name === 'raw' || name === 'data');
  const members = Object.entries(json);
  return members.every(isSet) ? json : Object.fromEntries(members.filter(isSet));
}

function reshape(change: (json: JsonObject) => JsonObject): (json: unknown) => unknown {
  return (json) => (isObject(json) ? withoutUnset({ ...json, ...change(json) }) : json);
}

function each(list: unknown, read: (item: unknown) => unknown): unknown {
  return Array.isArray(list) ? list.map(read) : list;
}

const partFrom = reshape(({ file, data, metadata }) => {
  if (isObject(file))
    return {
      raw: file['bytes'],
      url: file['uri'],
      mediaType: file['mimeType'],
      filename: file['name'],
    };
  if (!isObject(data) || !isObject(metadata) || metadata['data_part_compat'] !== true) return {};
  // How the official SDKs carry data that is not an object through 0.3.
  const { data_part_compat: _, ...rest } = metadata;
  return { data: data['value'], metadata: Object.keys(rest).length > 0 ? rest : undefined };
});

export const messageFrom = reshape(({ role, parts }) => ({
  role: ROLES.get(role) ?? role,
  parts: each(parts, partFrom),
}));

export const artifactFrom = reshape(({ parts }) => ({ parts: each(parts ?? [], partFrom) }));

export function stateFrom(state: unknown): unknown {
  if (typeof state !== 'string' || state.startsWith('TASK_STATE_')) return state;
  return `TASK_STATE_${state.toUpperCase().replace('-', '_')}`;
}

/** A message with no parts says nothing, and some agents put one in a status. */
function isBlank(message: unknown): boolean {
  return isObject(message) && [message['parts'] ?? []].flat().length === 0;
}

export const statusFrom = reshape(({ state, message }) => ({
  state: stateFrom(state),
  message: isBlank(message) ? undefined : messageFrom(message),
}));

export const taskFrom = reshape(({ status, artifacts, history }) => ({
  status: statusFrom(status),
  artifacts: each(artifacts, artifactFrom),
  history: each(
    Array.isArray(history) ? history.filter((message) => !isBlank(message)) : history,
    messageFrom,
  ),
}));

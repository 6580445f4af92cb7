import { isObject, type JsonObject } from '../json.ts';
import { withJsonNames } from './spelling.ts';

// These bring JSON of any dialect into the 1.0 shape, ready to be validated. Whatever is not as
// expected is left as it is, for the schema to report.

const ROLES = new Map<unknown, string>([
  ['user', 'ROLE_USER'],
  ['agent', 'ROLE_AGENT'],
  [1, 'ROLE_USER'],
  [2, 'ROLE_AGENT'],
]);

/** By their numbers in A2A's Protobuf, which are the same in both versions. */
const STATES = [
  'UNSPECIFIED',
  'SUBMITTED',
  'WORKING',
  'COMPLETED',
  'FAILED',
  'CANCELED',
  'INPUT_REQUIRED',
  'REJECTED',
  'AUTH_REQUIRED',
];

/** In Protobuf's JSON, null means unset, and so does an empty string outside a oneof. */
function withoutUnset(json: JsonObject): JsonObject {
  const isSet = ([name, value]: [string, unknown]): boolean =>
    value !== null &&
    value !== undefined &&
    (value !== '' || name === 'text' || name === 'raw' || name === 'data');
  const members = Object.entries(json);
  return members.every(isSet) ? json : Object.fromEntries(members.filter(isSet));
}

/** The members of one of A2A's own objects that are set, under their JSON names. */
export const membersOf = (json: JsonObject): JsonObject => withJsonNames(withoutUnset(json));

export type Reader = (json: unknown) => unknown;

/** Reads an object by laying `change` over its members. */
export function reshape(change: (json: JsonObject) => JsonObject): Reader {
  return (json) => {
    if (!isObject(json)) return json;
    const members = membersOf(json);
    return withoutUnset({ ...members, ...change(members) });
  };
}

export function each(list: unknown, read: (item: unknown, index: number) => unknown): unknown {
  return Array.isArray(list) ? list.map(read) : list;
}

/** MIME's encoders, and the `base64` command, break their output into lines. */
const unbroken = (raw: unknown): unknown =>
  typeof raw === 'string' ? raw.replace(/\r?\n/g, '') : raw;

export const partFrom = reshape(({ file, raw, data, metadata }) => {
  if (raw !== undefined && !isObject(file)) return { raw: unbroken(raw) };
  if (isObject(file)) {
    const { bytes, uri: url, mimeType: mediaType, name: filename } = withJsonNames(file);
    return { raw: unbroken(bytes), url, mediaType, filename };
  }
  if (!isObject(data) || !isObject(metadata) || metadata['data_part_compat'] !== true) return {};
  // How the official SDKs carry data that is not an object through 0.3.
  const { data_part_compat: _, ...rest } = metadata;
  return { data: data['value'], metadata: Object.keys(rest).length > 0 ? rest : undefined };
});

export const roleFrom = (role: unknown): unknown => ROLES.get(role) ?? role;

export const messageFrom = reshape(({ role, parts }) => ({
  role: roleFrom(role),
  parts: each(parts, partFrom),
}));

export function stateFrom(state: unknown): unknown {
  const name = typeof state === 'number' ? STATES[state] : state;
  if (typeof name !== 'string') return state;
  const bare = name
    .toUpperCase()
    .replace(/^TASK_STATE_/, '')
    .replace('-', '_');
  // 0.3's Protobuf has the second L.
  return `TASK_STATE_${bare === 'CANCELLED' ? 'CANCELED' : bare}`;
}

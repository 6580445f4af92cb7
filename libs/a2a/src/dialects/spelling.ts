import { isDeepStrictEqual } from 'node:util';
import { isObject, type JsonObject } from '../json.ts';

const PROTO_NAME = /^[a-z][a-z\d]*(_[a-z\d]+)+$/;

/** `task_id` gives `taskId`. Any other name is left as it is. */
export function jsonNameOf(name: string): string {
  if (!name.includes('_') || name.length > 64 || !PROTO_NAME.test(name)) return name;
  return name.replace(/_(.)/g, (_, initial: string) => initial.toUpperCase());
}

/**
 * Protobuf's JSON readers take a member under its name in the source too, so writers send either.
 * This renames one level only, since `data`, `metadata` and maps hold their authors' own names.
 */
export function withJsonNames(json: JsonObject): JsonObject {
  if (Object.keys(json).every((name) => jsonNameOf(name) === name)) return json;
  const members = new Map<string, unknown>();
  for (const [given, value] of Object.entries(json)) {
    const name = jsonNameOf(given);
    const [first, second] =
      given === name ? [value, members.get(name)] : [members.get(name), value];
    members.set(name, first ?? second ?? value);
  }
  return Object.fromEntries(members);
}

/** Names a member that is set under both of its names, to different values. */
export function findTwoSpellings(json: unknown): string | undefined {
  if (!isObject(json)) return undefined;
  const given = Object.keys(json).find((name) => {
    const [one, other] = [json[name], json[jsonNameOf(name)]];
    return (
      one !== other && (one ?? '') !== '' && (other ?? '') !== '' && !isDeepStrictEqual(one, other)
    );
  });
  return given && `${jsonNameOf(given)} and ${given}`;
}

/** A flag that was written as text, such as Python's `"True"`. Anything else is left as it is. */
export function flagFrom(json: unknown): unknown {
  const text = typeof json === 'string' ? json.trim().toLowerCase() : undefined;
  return text === 'true' || text === 'false' ? text === 'true' : json;
}

import type {
  CedarValueJson,
  Context,
  EntityJson,
  StatefulAuthorizationCall,
} from '@cedar-policy/cedar-wasm/nodejs';
import { digitsOf } from '@handfast/json/exact-numbers';

export interface Entity {
  type: string;
  id: string;
  attrs?: Record<string, unknown>;
  parents?: { type: string; id: string }[];
}

/** Its values are plain JSON. */
export interface CedarRequest {
  principal: Entity;
  action: string;
  resource: Entity;
  context: Record<string, unknown>;
}

export type Call = Omit<StatefulAuthorizationCall, 'preparsedPolicySetId'>;

// Evaluation blocks the event loop, and its time grows with the input.
const MAX_INPUT_LENGTH = 128 * 1024;
const MAX_INPUT_VALUES = 5_000;
const MAX_INPUT_DEPTH = 16;
/** Cedar's JSON reads these as an entity or an extension value, which a caller must not forge. */
const ESCAPES = new Set(['__entity', '__extn', '__expr']);

export class InputError extends Error {
  constructor(
    readonly reason: 'input_unrepresentable' | 'input_too_large',
    message: string,
  ) {
    super(message);
  }
}

function decimalOf(digits: string, path: string): CedarValueJson {
  if (/^-?\d{1,14}\.\d{1,4}$/.test(digits)) return { __extn: { fn: 'decimal', arg: digits } };
  throw new InputError(
    'input_unrepresentable',
    `${path} is neither a 64-bit integer in plain digits nor a decimal of four places.`,
  );
}

function isLong(digits: string): boolean {
  return /^-?\d{1,19}$/.test(digits) && BigInt.asIntN(64, BigInt(digits)) === BigInt(digits);
}

/**
 * Cedar's integers have 64 bits, but its input passes through `JSON.stringify`, which cannot write
 * them all. A duration is read from text, and its milliseconds are such an integer.
 */
function longOf(digits: string): CedarValueJson {
  const duration = { __extn: { fn: 'duration', arg: `${digits}ms` } };
  return { __extn: { fn: 'toMilliseconds', arg: duration } };
}

/** Drops nulls and makes fractions decimals, since Cedar has neither. Throws `InputError`. */
export function callOf({ principal, action, resource, context }: CedarRequest): Call {
  let [length, values] = [0, 0];

  function convert(value: unknown, path: string, depth: number): CedarValueJson {
    values += 1;
    length += typeof value === 'string' ? value.length : 0;
    if (length > MAX_INPUT_LENGTH || values > MAX_INPUT_VALUES || depth > MAX_INPUT_DEPTH) {
      const limit = `${MAX_INPUT_LENGTH} characters, ${MAX_INPUT_VALUES} values or ${MAX_INPUT_DEPTH} levels`;
      throw new InputError('input_too_large', `The input passes ${limit}.`);
    }
    if (typeof value === 'number')
      return Number.isSafeInteger(value) ? value : decimalOf(`${value}`, path);
    const digits = digitsOf(value);
    if (digits) return isLong(digits) ? longOf(digits) : decimalOf(digits, path);
    if (typeof value !== 'object') return value as string | boolean;
    const members = Object.entries(value ?? {}).filter(([, member]) => (member ?? null) !== null);
    if (Array.isArray(value)) return members.map(([, member]) => convert(member, path, depth + 1));
    return Object.fromEntries(
      members.map(([name, member]) => {
        if (ESCAPES.has(name))
          throw new InputError('input_unrepresentable', `${path} has a member named ${name}.`);
        length += name.length;
        return [name, convert(member, `${path}.${name.slice(0, 64)}`, depth + 1)];
      }),
    );
  }

  const entityOf = ({ type, id, attrs = {}, parents = [] }: Entity, path: string): EntityJson => ({
    uid: { type, id },
    attrs: convert(attrs, path, 0) as Context,
    parents,
  });
  const entities = [entityOf(principal, 'principal')];
  // A resource that names the principal must not bring attributes of its own for it.
  if (resource.type !== principal.type || resource.id !== principal.id)
    entities.push(entityOf(resource, 'resource'));
  return {
    principal: { type: principal.type, id: principal.id },
    action: { type: 'Action', id: action },
    resource: { type: resource.type, id: resource.id },
    context: convert(context, 'context', 0) as Context,
    entities,
  };
}

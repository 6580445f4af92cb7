import { HandfastError } from '@handfast/errors';
import { Did } from '../identity/did.ts';
import type { Scope, ScopeParameter } from './catalog.ts';

export type Value = string | number | string[];

/** Templates are filled without escaping, so text that could end a Cedar string is refused. */
function isPlainText(value: unknown): value is string {
  return typeof value === 'string' && value.trim() !== '' && !/["\\\p{Cc}]/u.test(value);
}

const PLAIN = 'with no quote, backslash or control character';

export const isNumeric = ({ type }: ScopeParameter): boolean =>
  type === 'Integer' || type === 'Decimal';
export const isList = ({ type }: ScopeParameter): boolean => type.endsWith('List');

function rangeOf({ validation }: ScopeParameter): [number, number] {
  const [, min, max] = /^(-?[\d.]+)\.\.(-?[\d.]+)$/.exec(String(validation)) ?? [];
  return [Number(min ?? -Infinity), Number(max ?? Infinity)];
}

/** Gives the value to put in the template, or what it should have been. */
function check(parameter: ScopeParameter, value: unknown): Value | { expected: string } {
  const { type, validation } = parameter;
  if (isNumeric(parameter)) {
    const number = typeof value === 'number' || isPlainText(value) ? Number(value) : NaN;
    const [min, max] = rangeOf(parameter);
    const whole = type === 'Integer';
    const fits =
      (whole ? Number.isInteger(number) : Number.isFinite(number)) &&
      number >= min &&
      number <= max;
    return fits ? number : { expected: `a ${whole ? 'whole ' : ''}number from ${min} to ${max}` };
  }
  if (type === 'Enum') {
    const options = [validation ?? []].flat();
    return isPlainText(value) && options.includes(value)
      ? value
      : { expected: `one of ${options.join(', ')}` };
  }
  if (type === 'AgentDID') return Did.safeParse(value).data ?? { expected: 'a DID' };
  if (type === 'AgentDIDList')
    return Did.array().min(1).safeParse(value).data ?? { expected: 'a list of DIDs' };
  if (isList(parameter)) {
    if (validation === 'at-least-one' && Array.isArray(value) && value.length === 0)
      return { expected: 'a list of at least one item' };
    return Array.isArray(value) && value.every(isPlainText)
      ? value
      : { expected: `a list of text ${PLAIN}` };
  }
  return isPlainText(value) ? value : { expected: `text ${PLAIN}` };
}

export function parametersOf(scope: Scope, given: Record<string, unknown>): Map<string, Value> {
  const values = new Map<string, Value>();
  for (const parameter of scope.parameters) {
    const { name, required, requires, among } = parameter;
    const value = given[name] ?? parameter.default;
    if (value !== undefined && requires && (given[requires] ?? null) === null)
      throw new HandfastError(
        'scope_invalid',
        `The scope ${scope.id} needs ${requires} with ${name}.`,
      );
    if (value === undefined && !required) continue;
    const isStray =
      among !== undefined && ![values.get(among)].flat().some((item) => item === value);
    const checked = isStray ? { expected: `one of its ${among}` } : check(parameter, value);
    if (typeof checked === 'object' && 'expected' in checked) {
      throw new HandfastError(
        'scope_invalid',
        `The scope ${scope.id} needs ${name} to be ${checked.expected}.`,
      );
    }
    values.set(name, checked);
  }
  return values;
}

function schemaOf(parameter: ScopeParameter): object {
  const { type, validation } = parameter;
  if (isNumeric(parameter)) {
    const [minimum, maximum] = rangeOf(parameter).map((end) => (isFinite(end) ? end : undefined));
    return { type: type === 'Integer' ? 'integer' : 'number', minimum, maximum };
  }
  const options = Array.isArray(validation) || type === 'Enum' ? [validation].flat() : undefined;
  const text = { type: 'string', enum: options };
  if (!isList(parameter)) return text;
  return { type: 'array', items: text, minItems: validation === 'at-least-one' ? 1 : undefined };
}

/** A scope's parameters as a JSON Schema, from which a form can be made. */
export function parameterSchemaOf({ parameters }: Scope): Record<string, unknown> {
  const byName = (valueOf: (parameter: ScopeParameter) => unknown): object =>
    Object.fromEntries(parameters.map((parameter) => [parameter.name, valueOf(parameter)]));
  return {
    type: 'object',
    properties: byName((one) => ({
      ...schemaOf(one),
      description: one.type,
      default: one.default,
    })),
    required: parameters.flatMap((one) =>
      one.required && one.default === undefined ? one.name : [],
    ),
    dependentRequired: byName(({ requires }) => requires && [requires]),
  };
}

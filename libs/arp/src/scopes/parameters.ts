import { HandfastError } from '@handfast/errors';
import { Did } from '../identity/did.ts';
import type { Scope, ScopeParameter } from './catalog.ts';

export type Value = string | number | string[];

/** Templates are filled without escaping, so text that could end a Cedar string is refused. */
function isPlainText(value: unknown): value is string {
  return typeof value === 'string' && value.trim() !== '' && !/["\\\p{Cc}]/u.test(value);
}

const PLAIN = 'with no quote, backslash or control character';

/** Gives the value to put in the template, or what it should have been. */
function check({ type, validation }: ScopeParameter, value: unknown): Value | { expected: string } {
  if (type === 'Integer' || type === 'Decimal') {
    const number = typeof value === 'number' || isPlainText(value) ? Number(value) : NaN;
    const [min = -Infinity, max = Infinity] =
      typeof validation === 'string' ? validation.split('..').map(Number) : [];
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
  if (type.endsWith('List')) {
    return Array.isArray(value) && value.every(isPlainText)
      ? value
      : { expected: `a list of text ${PLAIN}` };
  }
  return isPlainText(value) ? value : { expected: `text ${PLAIN}` };
}

export function parametersOf(scope: Scope, given: Record<string, unknown>): Map<string, Value> {
  const values = new Map<string, Value>();
  for (const parameter of scope.parameters) {
    const { name, required } = parameter;
    const value = given[name] ?? parameter.default;
    if (value === undefined && !required) continue;
    const checked = check(parameter, value);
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

import type { Obligation } from './catalog.ts';
import type { Value } from './parameters.ts';

const PLACEHOLDER = /^\{\{(\w+?)(?:_json)?\}\}$/;

/** The parameter that a value such as `{{max_per_day}}` stands for. */
export function placeholderOf(value: unknown): string | undefined {
  return typeof value === 'string' ? PLACEHOLDER.exec(value)?.[1] : undefined;
}

export function hasPlaceholder({ params }: Obligation): boolean {
  return Object.values(params).some((value) => placeholderOf(value) !== undefined);
}

export function filled({ type, params }: Obligation, values: Map<string, Value>): Obligation {
  const entries = Object.entries(params).map(([key, value]): [string, unknown] => [
    key,
    values.get(placeholderOf(value) ?? '') ?? value,
  ]);
  return { type, params: Object.fromEntries(entries) };
}

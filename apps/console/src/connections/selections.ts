import type { Connection, ListedScope } from '@handfast/contracts';
import type { Fields } from '../ui/form.tsx';
import { namesOf, textOfNames } from './words.ts';

export type Selection = Connection['scopes'][number];

export interface Parameter {
  type: string;
  enum?: string[];
  default?: unknown;
}

/** The part of JSON Schema in which a scope's parameters are described. */
interface Schema {
  properties: Record<string, Parameter>;
  required: string[];
}

type Described = Pick<ListedScope, 'id' | 'parameterSchema'>;

export const schemaOf = ({ parameterSchema }: Described): Schema =>
  parameterSchema as unknown as Schema;
export const fieldOf = (scope: string, parameter = ''): string => `scope ${scope} ${parameter}`;

/** What a parameter's field starts with. The API reads a list that is given as text at its commas. */
export function textOf({ type, default: usual }: Parameter, saved: unknown): string {
  const value = saved ?? usual;
  if (type !== 'array') return [value].join().trim();
  const items = Array.isArray(value) ? value.map(String) : [value].join().split(',');
  return textOfNames(items.flatMap((item) => item.trim() || []));
}

/** No field shows the parameters of an implied scope, or an empty list. So only edits are taken. */
function paramsOf(scope: Described, fields: Fields, saved?: Selection): Selection['params'] {
  const params = new Map(Object.entries(saved?.params ?? {}));
  for (const [name, parameter] of Object.entries(schemaOf(scope).properties)) {
    const text = fields[fieldOf(scope.id, name)] ?? '';
    if (saved && text === textOf(parameter, params.get(name))) continue;
    if (text) params.set(name, parameter.type === 'array' ? namesOf(text) : text);
    else params.delete(name);
  }
  return Object.fromEntries(params);
}

/** Those that were `saved` keep their order, so that a form that is not edited changes nothing. */
export function selectionsOf(
  scopes: Described[],
  fields: Fields,
  saved: Selection[] = [],
): Selection[] {
  const picked = scopes.filter(({ id }) => fields[fieldOf(id)]);
  const kept = saved.flatMap(({ id }) => picked.filter((scope) => scope.id === id));
  return [...new Set([...kept, ...picked])].map((scope) => ({
    id: scope.id,
    params: paramsOf(
      scope,
      fields,
      saved.find(({ id }) => id === scope.id),
    ),
  }));
}

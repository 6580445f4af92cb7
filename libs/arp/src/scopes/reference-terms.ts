import { catalogOf } from './built-in.ts';
import type { Catalog, Scope, ScopeParameter } from './catalog.ts';
import { isList } from './parameters.ts';

// The reference ARP's schema closes these two lists, and one stray value fails the whole catalog.
const PARAMETER_TYPES = new Set([
  'AgentDID',
  'AgentDIDList',
  'AttributeList',
  'Decimal',
  'Duration',
  'EmailList',
  'Enum',
  'IANATimezone',
  'Integer',
  'ProjectID',
  'Timezone',
  'ToolIDList',
]);
const CATEGORIES = new Set([
  'calendar',
  'contacts',
  'credentials',
  'delegation',
  'files',
  'health',
  'identity',
  'location',
  'messaging',
  'notes',
  'payments',
  'tasks',
  'tools',
  'work',
]);

/** These two take any list of text and any text, as a type of another name does. */
function typeOf(parameter: ScopeParameter): string {
  if (PARAMETER_TYPES.has(parameter.type)) return parameter.type;
  return isList(parameter) ? 'AttributeList' : 'ProjectID';
}

function scopeOf(scope: Scope): Scope {
  const { label, description, category, parameters } = scope;
  return {
    ...scope,
    description: description || label,
    category: CATEGORIES.has(category) ? category : 'tools',
    parameters: parameters.map((parameter) => ({ ...parameter, type: typeOf(parameter) })),
  };
}

/** A catalog as it is published. Each scope takes the same values, and compiles to the same bytes. */
export function inReferenceTerms({ scopes }: Catalog): Catalog {
  return catalogOf(scopes.map(scopeOf));
}

import { HandfastError } from '@handfast/errors';
import type { Catalog, Obligation, Scope, ScopeSelection } from './catalog.ts';
import { parametersOf } from './parameters.ts';
import { render } from './template.ts';

/** The catalog writes `resource == Email` where Cedar needs `resource is Email`. */
const BARE_TYPE = /\b(principal|resource) == (?=[A-Z]\w*[ \t]*[,)\n])/g;

interface Granted {
  scope: Scope;
  params: Record<string, unknown>;
}

/** The selected scopes, then what they imply, breadth first, with the parameters they inherit. */
function expand(selections: ScopeSelection[], catalog: Catalog): Granted[] {
  const params = new Map(selections.map((selection) => [selection.id, selection.params]));
  const granted: Granted[] = [];
  // A Map's iterator also visits what is added on the way.
  for (const [id, own] of params) {
    const scope = catalog.scopes.find((candidate) => candidate.id === id);
    if (!scope) {
      const known = catalog.scopes.map((candidate) => candidate.id).join(', ');
      throw new HandfastError(
        'scope_invalid',
        `There is no scope ${id}. The scopes are: ${known}.`,
      );
    }
    granted.push({ scope, params: own });
    for (const implied of scope.implies) params.set(implied, { ...own, ...params.get(implied) });
  }
  for (const { scope } of granted) {
    const rival = scope.conflicts_with.find((id) => params.has(id));
    if (rival)
      throw new HandfastError('scope_invalid', `The scopes ${scope.id} and ${rival} conflict.`);
  }
  return granted.map(({ scope }) => ({ scope, params: params.get(scope.id) ?? {} }));
}

/** One policy string for each scope. Both owners compile them, and must get the same bytes. */
export function compileScopes(
  selections: ScopeSelection[],
  audience: string,
  catalog: Catalog,
): { policies: string[]; obligations: Obligation[] } {
  const granted = expand(selections, catalog);
  return {
    policies: granted.map(({ scope, params }) =>
      render(
        scope.cedar_template.replace(BARE_TYPE, '$1 is '),
        parametersOf(scope, params).set('audience_did', audience),
      ).trim(),
    ),
    obligations: granted.flatMap(({ scope }) => scope.obligations_forced),
  };
}

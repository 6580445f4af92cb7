import { HandfastError } from '@handfast/errors';
import type { Catalog, Obligation, Scope, ScopeSelection } from './catalog.ts';
import { isList, parametersOf } from './parameters.ts';
import { filled, hasPlaceholder } from './placeholders.ts';
import { render, samplesOf } from './template.ts';

/** The catalog writes `resource == Email` where Cedar needs `resource is Email`. */
const BARE_TYPE = /\b(principal|resource) == (?=[A-Z]\w*[ \t]*[,)\n])/g;

const templateOf = (scope: Scope): string => scope.cedar_template.replace(BARE_TYPE, '$1 is ');

export const samplePoliciesOf = (scope: Scope): string[] => samplesOf(templateOf(scope));

/**
 * A proposal must select at least one scope, and its policies must be what the scopes compile to.
 * This selection stands for the owner's own Cedar, which follows the compiled policies.
 */
export const OWN_CEDAR = 'cedar.custom';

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
      throw new HandfastError(
        'scope_invalid',
        `There is no scope ${id}. See \`handfast scope list\`, or add it with \`handfast scope import\`.`,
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

/** One scope of a grant, selected or implied. */
export interface CompiledScope {
  scope: Scope;
  policy: string;
  consent: string;
  /** Its obligations that have placeholders, with the values put in. */
  filledObligations: Obligation[];
}

export function compileEach(
  selections: ScopeSelection[],
  audience: string,
  catalog: Catalog,
): CompiledScope[] {
  return expand(selections, catalog).map(({ scope, params }) => {
    const values = parametersOf(scope, params).set('audience_did', audience);
    return {
      scope,
      policy: render(templateOf(scope), values).trim(),
      consent: render(scope.consent_text_template, values).trim(),
      filledObligations: scope.obligations_forced
        .filter(hasPlaceholder)
        .map((obligation) => filled(obligation, values)),
    };
  });
}

/** One policy string for each scope. Both owners compile them, and must get the same bytes. */
export function compileScopes(
  selections: ScopeSelection[],
  audience: string,
  catalog: Catalog,
): { policies: string[]; obligations: Obligation[] } {
  const compiled = compileEach(selections, audience, catalog);
  return {
    policies: compiled.map(({ policy }) => policy),
    obligations: compiled.flatMap(({ scope }) => scope.obligations_forced),
  };
}

/** Whether a scope's rules test what the caller only states: anything but the message itself. */
export function restsOnClaims({ cedar_template: template }: Scope): boolean {
  const actions: string[] = template.match(/Action::"[^"]*"|_actions\}\}/g) ?? [];
  return actions.length > 0 && !actions.includes('Action::"relay_to_principal"');
}

export function isDefinedIn({ scopes }: Catalog, { id }: Scope): boolean {
  return scopes.some((scope) => scope.id === id);
}

/**
 * What the selected scopes let the peer do, one line for each. Of a scope that is not in the
 * reader's `own` catalog, the proposer wrote both the rule and the words, which need not agree.
 */
export function consentOf(selections: ScopeSelection[], catalog: Catalog, own = catalog): string[] {
  const scoped = selections.filter(({ id }) => id !== OWN_CEDAR);
  return compileEach(scoped, 'the peer', catalog).map(({ scope, consent }) => {
    const line = isDefinedIn(own, scope)
      ? consent
      : `The proposer's own description, not checked: ${consent}`;
    return restsOnClaims(scope)
      ? `${line} (This rests on what the caller says of its call.)`
      : line;
  });
}

/** Reads `a,b` as a list where a scope takes one, and refuses a parameter that nothing takes. */
export function tidySelections(selections: ScopeSelection[], catalog: Catalog): ScopeSelection[] {
  return selections.map(({ id, params }, index) => {
    if (selections.findIndex((other) => other.id === id) < index)
      throw new HandfastError('scope_invalid', `The scope ${id} is selected twice.`);
    const known = expand([{ id, params }], catalog).flatMap(({ scope }) => scope.parameters);
    const entries = Object.entries(params).map(([name, value]): [string, unknown] => {
      const parameter = known.find((candidate) => candidate.name === name);
      if (!parameter) {
        const names = [...new Set(known.map((one) => one.name))].join(', ') || 'none';
        const message = `The scope ${id} has no parameter ${name}. It takes: ${names}.`;
        throw new HandfastError('scope_invalid', message);
      }
      if (!isList(parameter) || typeof value !== 'string') return [name, value];
      return [name, value.split(',').flatMap((item) => item.trim() || [])];
    });
    return { id, params: Object.fromEntries(entries) };
  });
}

import { HandfastError } from '@handfast/errors';
import { checksumOf, findUnportable } from '@handfast/json';
import { z } from 'zod';
import { Scope } from './catalog.ts';
import { isList, isNumeric } from './parameters.ts';
import { placeholderOf } from './placeholders.ts';

export const MAX_IMPORTED_SCOPES = 1_000;

const CatalogFile = z.object({
  checksum: z.string().optional(),
  scopes: z.array(Scope).min(1).max(MAX_IMPORTED_SCOPES),
});

const invalid = (problem: string): HandfastError =>
  new HandfastError('catalog_invalid', `The catalog is refused: ${problem}.`);

/**
 * A value holds no quote, so it cannot leave a Cedar string. That makes it safe only if the
 * template puts text inside a string, and puts whatever brings its own quotes outside one.
 */
function findTemplateFault({ cedar_template: template, parameters }: Scope): string | undefined {
  let inString = false;
  for (const [token, tag] of template.matchAll(/\\.|"|\{\{([^{}]*)\}\}/gs)) {
    if (token === '"') inString = !inString;
    if (tag === undefined) continue;
    const named = (name: string): Scope['parameters'][number] | undefined =>
      parameters.find((parameter) => parameter.name === name);
    const [own, list] = [named(tag), named(tag.replace(/_(json|actions)$/, ''))];
    if (own && (isNumeric(own) || own.type === 'Enum')) continue;
    if (own || tag === 'audience_did') {
      if (!inString) return `${token} must stand between quotes, or its value could add rules`;
    } else if (!(list && isList(list)) && !/^(#if \w+|else|\/if)$/.test(tag)) {
      return `${token} names no parameter`;
    } else if (inString) {
      return `${token} must not stand between quotes`;
    }
  }
  // A quote in a comment would put this reading out of step with Cedar's.
  const code = template.replace(/"(?:[^"\\\n]|\\.)*"|(\/\/.*)/g, '$1');
  return inString || code.includes('"') ? 'a quote is unpaired, or is in a comment' : undefined;
}

function findFault(scope: Scope): string | undefined {
  if (/^(a2a|cedar)\./.test(scope.id)) return 'ids that start with a2a. or cedar. are reserved';
  const unknown = scope.obligations_forced
    .flatMap(({ params }) => Object.values(params).flatMap((value) => placeholderOf(value) ?? []))
    .find((name) => !scope.parameters.some((parameter) => parameter.name === name));
  return unknown ? `an obligation's {{${unknown}}} names no parameter` : findTemplateFault(scope);
}

/** The scopes of a catalog document in ARP's format. Throws `catalog_invalid`. */
export function readCatalog(document: unknown): Scope[] {
  const unportable = findUnportable(document);
  if (unportable) throw invalid(`it holds ${unportable}`);
  const { data, error } = CatalogFile.safeParse(document);
  if (!data) {
    const [issue] = error.issues;
    throw invalid([issue?.path.join('.'), issue?.message].filter(Boolean).join(': '));
  }
  if (data.checksum && data.checksum !== checksumOf((document as { scopes: object }).scopes))
    throw invalid(
      'its checksum is not that of its scopes. If you edited them, remove the checksum',
    );
  const seen = new Set<string>();
  for (const scope of data.scopes) {
    const fault = seen.has(scope.id) ? 'the id is used twice' : findFault(scope);
    if (fault) throw invalid(`in ${scope.id}, ${fault}`);
    seen.add(scope.id);
  }
  return data.scopes;
}

import { HandfastError } from '@handfast/errors';
import type { IssuerTerms } from './issuers.ts';

/** `*` stands for any text, and nothing else is special. */
export function fits(subject: string, pattern: string): boolean {
  const [first = '', ...between] = pattern.split('*');
  const last = between.pop();
  if (last === undefined) return subject === pattern;
  if (!subject.startsWith(first)) return false;
  let from = first.length;
  for (const part of between) {
    const at = subject.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return subject.slice(from).endsWith(last);
}

/** An owner may map only the subjects that the issuer gives it. */
export function assertGivenTo(
  owner: string,
  terms: Pick<IssuerTerms, 'name' | 'owners'>,
  subject: string,
): void {
  const patterns = (Object.hasOwn(terms.owners, owner) && terms.owners[owner]) || [];
  if (patterns.some((pattern) => fits(subject, pattern))) return;
  const given = patterns.length > 0 ? `only ${patterns.join(', ')}` : 'no subjects';
  throw new HandfastError(
    'not_permitted',
    `The issuer ${terms.name} gives the owner ${owner} ${given}.`,
  );
}

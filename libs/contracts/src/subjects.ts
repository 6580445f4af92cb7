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

type Giver = Pick<IssuerTerms, 'name' | 'owners'>;

const patternsOf = (owner: string, { owners }: Giver): string[] =>
  (Object.hasOwn(owners, owner) && owners[owner]) || [];

export const isGivenTo = (owner: string, terms: Giver, subject: string): boolean =>
  patternsOf(owner, terms).some((pattern) => fits(subject, pattern));

/** An owner may map only the subjects that the issuer gives it. */
export function assertGivenTo(owner: string, terms: Giver, subject: string): void {
  if (isGivenTo(owner, terms, subject)) return;
  const patterns = patternsOf(owner, terms);
  const given = patterns.length > 0 ? `only ${patterns.join(', ')}` : 'no subjects';
  throw new HandfastError(
    'not_permitted',
    `The issuer ${terms.name} gives the owner ${owner} ${given}.`,
  );
}

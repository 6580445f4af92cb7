import type { ActorChain } from '@handfast/arpa';
import { z } from 'zod';
import { type Decision, deny } from './decision.ts';
import { TokenFault } from './proof.ts';

/** The person behind a call, from a token that the gateway has verified. */
export const User = z.object({
  sub: z.string(),
  /** The issuer's name here, and the `iss` of its tokens. */
  issuer: z.string(),
  iss: z.string(),
  groups: z.array(z.string()),
});
export type User = z.infer<typeof User>;

/** What became of the token in `Handfast-User`. */
export const UserFacts = z.union([
  User.extend({ check: z.literal('valid') }),
  z.object({ check: z.enum([...TokenFault.options, 'groups_unreadable']) }),
]);
export type UserFacts = z.infer<typeof UserFacts>;

export const userIn = (facts: UserFacts | undefined): User | undefined =>
  facts?.check === 'valid' ? facts : undefined;

/** Gives the denial, or nothing. A bad token is refused even where no rule asks for a user. */
export function checkUser(facts: UserFacts | undefined): Decision | undefined {
  if (!facts || facts.check === 'valid') return undefined;
  return deny(facts.check === 'expired' ? 'user_token_expired' : 'user_token_invalid');
}

export function isOriginOf({ origin }: ActorChain, { sub, iss }: User): boolean {
  return origin.sub === sub && (origin.iss ?? iss) === iss;
}

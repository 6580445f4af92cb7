import { HandfastError } from '@handfast/errors';

export type Claims = Readonly<Record<string, unknown>>;

/** A person may type any value for these, so each has a claim that vouches for it (OpenID Connect Core 5.1). */
const FLAGS = new Map([
  ['email', 'email_verified'],
  ['phone_number', 'phone_number_verified'],
]);

/** Some providers send the flag as text. */
export function isUnverified(claims: Claims, name: string): boolean {
  const flag = FLAGS.get(name);
  return flag !== undefined && claims[flag] !== true && claims[flag] !== 'true';
}

/** A claim that says who a person is or what they may do. Throws if nobody vouches for it. */
export function trustedClaim(claims: Claims, name: string): unknown {
  if (!isUnverified(claims, name)) return claims[name];
  const message = `The provider has not verified the claim ${name}: ${FLAGS.get(name)} must be true.`;
  throw new HandfastError('unauthenticated', message);
}

export function isComplete(claims: Claims, name: string): boolean {
  return name in claims && (FLAGS.get(name) ?? name) in claims;
}

/** The ID token prevails, but a flag vouches only for the value that it came with. */
export function mergeClaims(token: Claims, userInfo: Claims): Claims {
  const merged = { ...userInfo, ...token };
  for (const [name, flag] of FLAGS) {
    const source = isComplete(token, name) || !(name in userInfo) ? token : userInfo;
    Object.assign(merged, { [name]: source[name], [flag]: source[flag] });
  }
  return merged;
}

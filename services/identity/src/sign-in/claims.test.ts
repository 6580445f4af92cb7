import { describe, expect, it } from 'vitest';
import { isComplete, mergeClaims, trustedClaim } from './claims.ts';

describe.each(['email', 'phone_number'])('the claim %s', (name) => {
  const claimsOf = (value, flag) => ({ [name]: value, [`${name}_verified`]: flag });

  it.each([true, 'true'])('is trusted with the flag %j', (flag) => {
    expect(trustedClaim(claimsOf('a', flag), name)).toBe('a');
  });

  it.each([false, 'false', undefined, null, 1, 'yes', [true]])('is refused with %j', (flag) => {
    expect(() => trustedClaim(claimsOf('a', flag), name)).toThrow(`${name}_verified must be true`);
  });

  it('is asked of the userinfo endpoint if the token lacks its flag', () => {
    expect(isComplete({ [name]: 'a' }, name)).toBe(false);
    expect(isComplete(claimsOf('a', false), name)).toBe(true);
  });

  it("never borrows another value's flag", () => {
    const trusted = (token, info) => trustedClaim(mergeClaims(token, info), name);
    expect(trusted({ [name]: 'typed' }, claimsOf('proved', true))).toBe('proved');
    for (const [token, info] of [
      [{ [name]: 'typed' }, { [`${name}_verified`]: true }],
      [{ [`${name}_verified`]: true }, { [name]: 'typed' }],
      [claimsOf('typed', false), claimsOf('proved', true)],
    ])
      expect(() => trusted(token, info)).toThrow('not verified');
  });
});

it('takes any other claim as it is', () => {
  expect(trustedClaim({ groups: ['a'], email_verified: false }, 'groups')).toEqual(['a']);
});

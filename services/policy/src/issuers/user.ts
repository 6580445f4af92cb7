import { isObject } from '@handfast/a2a';
import type { UserFacts } from '@handfast/decision';
import type { Verified } from './verify.ts';

/** A claim's own name may hold dots, as a URL does. Otherwise they lead inwards, as in Keycloak's. */
function claimAt(claims: object, name: string): unknown {
  const steps = Object.hasOwn(claims, name) ? [name] : name.split('.');
  return steps.reduce<unknown>(
    (value, step) => (isObject(value) && Object.hasOwn(value, step) ? value[step] : undefined),
    claims,
  );
}

/** Groups that cannot be read refuse the token, or a rule that forbids one of them would let it by. */
export function userOf({ by: { terms }, claims }: Pick<Verified, 'by' | 'claims'>): UserFacts {
  const { name: issuer, groupsClaim } = terms;
  const groups = [claimAt(claims, groupsClaim) ?? []].flat();
  // For a long list, Entra names the claim here (OpenID Connect Core §5.6.2), or sets `hasgroups`.
  const elsewhere = claims['hasgroups'] ? { groups: true } : claims['_claim_names'];
  const isWithheld = isObject(elsewhere) && Object.hasOwn(elsewhere, groupsClaim);
  if (isWithheld || !groups.every((group) => typeof group === 'string'))
    return { check: 'groups_unreadable' };
  return { check: 'valid', sub: claims.sub, issuer, iss: terms.issuer, groups };
}

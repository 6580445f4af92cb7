import { Name, PersonRole, type Session, type Standing } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { type Claims, isUnverified, trustedClaim } from './claims.ts';

export interface GroupRole {
  /** Letter case counts: a provider may let anyone make a group that differs only in that. */
  group: string;
  role: PersonRole;
  owner?: string;
}

function groupRoleOf(entry: string): GroupRole | undefined {
  const [, written, word, name] = /^(.*\S)\s*=\s*(\w+)\s*(?::(.*))?$/.exec(entry) ?? [];
  const group = written?.replace(/^(["'])(.*)\1$/, '$2');
  const role = PersonRole.safeParse(word?.toLowerCase()).data;
  const owner = Name.safeParse(name).data;
  if (!group || !role) return undefined;
  return (role === 'owner' ? owner : name === undefined) ? { group, role, owner } : undefined;
}

/** Reads `platform=admin, team-billing=owner:billing, "CN=Audit,DC=corp"=auditor`. */
export function parseGroupRoles(text: string): GroupRole[] | undefined {
  const entries = (text.match(/\s*("[^"]*"|'[^']*')?[^,\r\n]*/g) ?? []).flatMap(
    (entry) => entry.trim() || [],
  );
  const parsed = entries.flatMap((entry) => groupRoleOf(entry) ?? []);
  return parsed.length > 0 && parsed.length === entries.length ? parsed : undefined;
}

/** `groups` is a claim: a list, or with some providers one name. */
export function standingOf(groups: unknown, mapping: GroupRole[]): Standing {
  const names = new Set([groups].flat());
  const held = mapping.filter(({ group }) => names.has(group));
  return {
    roles: [...new Set(held.map(({ role }) => role))],
    owners: [...new Set(held.flatMap(({ owner }) => owner ?? []))],
  };
}

/** Why a person has no role, in words that tell the operator what to change. */
export function whyNoRole(claims: Claims, groupsClaim: string, actor: string): string {
  // Entra names the claim in `_claim_names` (OpenID Connect Core 5.6.2), or sets `hasgroups`.
  if (
    groupsClaim in Object(claims['_claim_names']) ||
    (claims['hasgroups'] && !claims[groupsClaim])
  )
    return `The provider left out the groups of ${actor}, who is in too many. Have it send only the groups that are assigned to this application, or use its app roles.`;
  if (claims[groupsClaim] === undefined)
    return `The provider sent no claim ${groupsClaim} for ${actor}. Have it send one, or name another in HANDFAST_OIDC_GROUPS_CLAIM.`;
  return `No group in the claim ${groupsClaim} of ${actor} is in HANDFAST_OIDC_ROLES. Letter case counts.`;
}

export function personOf(claims: Claims, actorClaim: string): Pick<Session, 'actor' | 'name'> {
  const id = trustedClaim(claims, actorClaim);
  if (typeof id !== 'string' || !/^\P{C}{1,250}$/u.test(id))
    throw new HandfastError('unauthenticated', `The claim ${actorClaim} is missing or unusable.`);
  const name = ['name', 'preferred_username', 'email']
    .flatMap((claim) => (isUnverified(claims, claim) ? [] : [claims[claim]]))
    .find((claim): claim is string => typeof claim === 'string' && claim !== '');
  return { actor: `oidc:${id}`, name: (name ?? id).slice(0, 200) };
}

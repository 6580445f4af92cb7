import { type AuthorityResult, deny, thresholdOf, unsure } from './authority.ts';
import { type GrantScope, type GrantTerms, isCompetentIssuer } from './grant.ts';

const MAX_DELEGATION_DEPTH = 8;

const LIMITS = ['per_transaction', 'aggregate'] as const;

const isSubset = (some: string[] = [], all: string[] = []): boolean =>
  some.every((item) => all.includes(item));

function checkScopes(parent: GrantScope, child: GrantScope): AuthorityResult | undefined {
  if (!isSubset(child.action_classes, parent.action_classes))
    return deny('downstream_action_expansion');
  for (const dimension of ['resource', 'jurisdiction', 'purpose'] as const) {
    const [wide, narrow] = [parent[`${dimension}_scope`], child[`${dimension}_scope`]];
    if (!wide?.length) continue;
    const expansion = `downstream_${dimension}_expansion`;
    if (!narrow?.length) return deny(expansion, 'delegation_scope_not_proven');
    if (!isSubset(narrow, wide)) return deny(expansion);
  }
  return undefined;
}

function checkLimits(parent: GrantScope, child: GrantScope): AuthorityResult | undefined {
  for (const name of LIMITS) {
    const [high, low] = [parent.limits?.[name], child.limits?.[name]];
    if (high === undefined) continue;
    if (low === undefined) return deny('downstream_limit_expansion', 'delegation_scope_not_proven');
    if (parent.limits?.currency && parent.limits.currency !== child.limits?.currency)
      return unsure('scope_subset_unresolved');
    if (low > high) return deny('downstream_limit_expansion');
  }
  return undefined;
}

function checkApprovals(parent: GrantScope, child: GrantScope): AuthorityResult | undefined {
  for (const { condition, approval } of parent.required_approvals ?? []) {
    const thresholds = (child.required_approvals ?? [])
      .filter((kept) => kept.approval === approval)
      .map((kept) => thresholdOf(kept.condition));
    const highest = thresholdOf(condition);
    if (highest === undefined || thresholds.includes(undefined))
      return unsure('scope_subset_unresolved');
    if (!thresholds.some((threshold = Infinity) => threshold <= highest))
      return deny('approval_not_inherited', 'delegation_scope_not_proven');
  }
  return undefined;
}

/** Gives the way in which a child allows more than its parent, or nothing. */
export function checkNarrowing(parent: GrantScope, child: GrantScope): AuthorityResult | undefined {
  return (
    checkScopes(parent, child) ??
    checkLimits(parent, child) ??
    (isSubset(parent.prohibitions, child.prohibitions)
      ? checkApprovals(parent, child)
      : deny('prohibition_not_inherited', 'prohibition_inheritance_violation'))
  );
}

function mayDelegate(parent: GrantTerms, child: GrantTerms): boolean {
  if (parent.delegation_mode === 'delegable_within_scope') return true;
  if (child.delegation_mode !== 'non_delegable') return false;
  return (
    parent.delegation_mode === 'delegable_once' ||
    (parent.delegation_mode === 'delegable_to_named_agents' &&
      isSubset([child.subject.agent], parent.delegates))
  );
}

const endOf = ({ effective_until: until }: GrantTerms): number =>
  until ? Date.parse(until) : Infinity;

function checkPair(parent: GrantTerms, child: GrantTerms): AuthorityResult | undefined {
  if (
    child.derives_from !== parent.record_id ||
    child.subject.principal !== parent.subject.principal
  )
    return deny('delegation_chain_broken');
  if (!mayDelegate(parent, child)) return deny('delegation_not_permitted');
  const isWithin =
    Date.parse(child.effective_from) >= Date.parse(parent.effective_from) &&
    endOf(child) <= endOf(parent);
  return (
    checkNarrowing(parent, child) ?? (isWithin ? undefined : deny('downstream_time_expansion'))
  );
}

/** Whether grants, the principal's own first, form a chain that only narrows. Gives the fault. */
export function checkDelegation(chain: GrantTerms[]): AuthorityResult | undefined {
  const [root] = chain;
  if (!root || root.derives_from) return deny('delegation_chain_broken');
  if (
    !isCompetentIssuer('acts_for', root.issuer === root.subject.principal ? 'principal' : 'other')
  )
    return deny('issuer_not_authorized');
  if (chain.length > MAX_DELEGATION_DEPTH) return deny('delegation_depth_exceeded');
  if (new Set(chain.map(({ subject }) => subject.agent)).size < chain.length)
    return deny('delegation_circular');
  for (const [index, child] of chain.slice(1).entries()) {
    const fault = checkPair(chain[index] as GrantTerms, child);
    if (fault) return fault;
  }
  return undefined;
}

/** A child's scope with the constraints that it leaves out copied from its parent. */
export function inherit(parent: GrantScope, child: GrantScope): GrantScope {
  const either = (
    name: `${'resource' | 'purpose' | 'jurisdiction'}_scope`,
  ): string[] | undefined => (child[name]?.length ? child[name] : parent[name]);
  const joined = <Item>(...lists: (Item[] | undefined)[]): Item[] | undefined => {
    const items = lists.flatMap((list) => list ?? []);
    const distinct = [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
    return distinct.length > 0 ? distinct : undefined;
  };
  return {
    action_classes: child.action_classes,
    resource_scope: either('resource_scope'),
    purpose_scope: either('purpose_scope'),
    jurisdiction_scope: either('jurisdiction_scope'),
    prohibitions: joined(parent.prohibitions, child.prohibitions),
    limits: (parent.limits ?? child.limits) && { ...parent.limits, ...child.limits },
    required_approvals: joined(parent.required_approvals, child.required_approvals),
  };
}

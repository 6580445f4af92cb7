import type { Agreement, Group, ListedScope } from '@handfast/contracts';
import { obligationsOf } from '../connections/limits.tsx';
import { selectionsOf } from '../connections/selections.ts';
import { pairsOf } from '../parts/pairs.ts';
import type { Fields } from '../ui/form.tsx';
import type { Offer } from './effect.tsx';

export type Side = 'agents' | 'peers';

export function groupOf(side: Side, fields: Fields): Group {
  const names = fields[`${side}.names`]?.split(/[\s,]+/).filter(Boolean);
  const labels = fields[`${side}.labels`];
  return {
    owner: fields[`${side}.owner`] ?? '',
    names,
    labels: labels ? Object.fromEntries(pairsOf(labels)) : undefined,
  };
}

/** The form cannot write every obligation, so those that there were are kept whole, or dropped. */
export function offerOf(fields: Fields, scopes: ListedScope[], saved?: Agreement): Offer {
  const kept = saved?.obligations.filter((_, index) => fields[`keep ${index}`]) ?? [];
  const added = obligationsOf(fields).map(({ type, params }) => ({
    type,
    params: type === 'rate_limit' && fields.perCaller ? { ...params, per: 'caller' } : params,
  }));
  return {
    name: saved?.name ?? fields.name?.toLowerCase() ?? '',
    agents: groupOf('agents', fields),
    peers: groupOf('peers', fields),
    purpose: fields.purpose,
    scopes: selectionsOf(scopes, fields, saved?.scopes),
    // A form trims its fields, which is no reason to sign every connection again.
    policy: fields.policy === saved?.policy?.trim() ? saved?.policy : fields.policy,
    obligations: [...kept, ...added],
    lifetimeSeconds: Number(fields.lifetimeSeconds),
  };
}

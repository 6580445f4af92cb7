import { Name } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { call } from '../admin/client.ts';
import { UsageError } from '../usage.ts';

const ROLES = ['admin', 'owner', 'auditor'] as const;

/** In what role a run acts, and for whom. */
export interface Scope {
  role: (typeof ROLES)[number];
  /** Left out for a run that is kept to no owner. */
  owner?: string;
}

export function ownerNamed(text: string | undefined): string | undefined {
  const { data, error } = Name.optional().safeParse(text);
  if (error) throw new UsageError(`--owner is not valid: ${error.issues[0]?.message}.`);
  return data;
}

const refused = (message: string): HandfastError => new HandfastError('not_permitted', message);

export async function scopeOf(owner: string | undefined, dryRun: boolean): Promise<Scope> {
  const {
    roles,
    owners: [own],
  } = await call('getSession', {});
  const role = ROLES.find((one) => roles.includes(one));
  if (!role)
    throw refused(
      `The role ${roles.join(' or ')} may not use apply. It takes an admin, an owner or an auditor.`,
    );
  if (role === 'auditor' && !dryRun)
    throw refused("An auditor's key can only plan. Add --dry-run.");
  if (role !== 'owner') return { role, owner };
  if (owner && owner !== own)
    throw refused(`This key is for the owner ${own}, and not for ${owner}.`);
  return { role, owner: own };
}

import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { OwnerInput } from '../agents/owner-input.tsx';
import type { Output } from '../api/client.ts';
import { useRead } from '../api/hooks.ts';
import { Action, SMALL } from '../parts/action.tsx';
import { AgentInput } from '../parts/filters.tsx';
import { nameOf } from '../parts/links.tsx';
import { announce } from '../parts/toast.tsx';
import { isOutage } from '../ui/http.ts';
import { useLastingError } from '../ui/lasting-error.ts';
import { Notice } from '../ui/states.tsx';
import { countOf, revealed } from '../ui/words.ts';

/** An owner here, by name, or a partner, by DID. */
export interface Target {
  owner?: string;
  partner?: string;
}

export const nameOfTarget = ({ owner, partner = '' }: Target): string => owner ?? nameOf(partner);

/** All that is frozen, for those who may know. A list that fails must not take away the way to freeze. */
function useFrozen(): Target[] | undefined {
  const query = useRead('listFreezes', {});
  const error = useLastingError(query);
  if (query.data) return targetsIn(query.data);
  return isOutage(error) ? [] : undefined;
}

export const targetsIn = ({ owners, partners }: Output<'listFreezes'>): Target[] => [
  ...owners.map((owner) => ({ owner })),
  ...partners.map((partner) => ({ partner })),
];

const isAmong = (frozen: Target[], { owner, partner }: Target): boolean =>
  frozen.some((one) => (one.owner ? one.owner === owner : one.partner === partner));

const changedOf = (isOwner: boolean, { agents, connections }: Output<'freeze'>): string =>
  isOwner ? countOf(agents.length, 'agent') : countOf(connections.length, 'connection');

const LIFTING = 'Running calls are ended. Only an admin can lift the freeze.';

/** It asks which, unless it is told. */
export function FreezeOwner({ owner }: Target): ReactNode {
  const frozen = useFrozen();
  if (!frozen || isAmong(frozen, { owner })) return null;
  return (
    <Action
      operation="freeze"
      label={owner ? 'Freeze' : 'Freeze an owner'}
      title={`Freeze ${owner ?? 'an owner'}?`}
      confirm="Freeze"
      danger
      input={(fields) => ({ owner: owner ?? fields.owner })}
      onDone={(changed) => announce(`Frozen. ${changedOf(true, changed)} suspended.`)}
    >
      {!owner && <OwnerInput name="owner" label="Owner" required />}
      <p>
        All of the owner's agents are suspended, and so is any that is added. They can neither call
        nor be called. {LIFTING}
      </p>
    </Action>
  );
}

export function FreezePartner({ partner }: Target): ReactNode {
  const frozen = useFrozen();
  if (!frozen || isAmong(frozen, { partner })) return null;
  return (
    <Action
      operation="freeze"
      label={partner ? `Freeze ${nameOf(partner)}` : 'Freeze a partner'}
      title={`Freeze ${partner ? nameOf(partner) : 'a partner'}?`}
      confirm="Freeze"
      button={partner ? SMALL : undefined}
      danger
      input={(fields) => ({ partner: partner ?? fields.partner })}
      onDone={(changed) => announce(`Frozen. ${changedOf(false, changed)} suspended.`)}
    >
      {!partner && (
        <AgentInput
          name="partner"
          label="Partner"
          description="An agent's name or DID, or the DID of an owner elsewhere."
          required
        />
      )}
      <p>
        Every connection with it is suspended, in both directions, and so is any that is signed
        later. {LIFTING}
      </p>
    </Action>
  );
}

export function Lift({ owner, partner }: Target): ReactNode {
  return (
    <Action
      operation="unfreeze"
      label="Lift the freeze"
      title={`Lift the freeze on ${nameOfTarget({ owner, partner })}?`}
      button={SMALL}
      input={() => ({ owner, partner })}
      onDone={(changed) => announce(`Lifted. ${changedOf(Boolean(owner), changed)} restored.`)}
    >
      <p>What the freeze suspended works again. What was suspended by itself stays so.</p>
    </Action>
  );
}

/** Names what is frozen `among` these or, with none given, all that is. */
export function FrozenNotice({ among }: { among?: Target[] }): ReactNode {
  const frozen = (useFrozen() ?? []).filter(
    (one) => !among || among.some((target) => isAmong([one], target)),
  );
  return (
    frozen.length > 0 && (
      <Notice tone="bad" title={`Frozen: ${revealed(frozen.map(nameOfTarget).join(', '))}`}>
        Their calls are refused until an admin lifts the freeze.{' '}
        <Link href="/audit/incidents">See the freezes</Link>
      </Notice>
    )
  );
}

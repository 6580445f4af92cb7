import type { ReactNode } from 'react';
import type { Output } from '../api/client.ts';
import { useRead } from '../api/hooks.ts';
import { useMay } from '../api/may.ts';
import { pathWith } from '../parts/address.ts';
import { LinkIf, nameOf } from '../parts/links.tsx';
import { Notice } from '../ui/states.tsx';
import { Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { sentenceOf } from '../ui/words.ts';
import { effectOf, mayAct } from './lifecycle.tsx';

export type Standing = Output<'showStanding'>;

export const entryPathOf = (agent: string): string => pathWith('/registry/entry', { agent });

const REASONS: Partial<Record<string, string>> = {
  frozen: 'Its owner is frozen',
  pruned: 'It was taken out of the file that declared it',
};

/** Nothing, for an agent of whose standing this person may not ask. */
export function useStanding(agent: string): Standing | undefined {
  const enabled = useMay('showStanding', { agent });
  return useRead('showStanding', { agent }, { enabled }).data;
}

export const isCutOff = ({ status, mayCall }: Standing): boolean =>
  mayAct(status) && Array.isArray(mayCall) && mayCall.length === 0;

function StatusNotice({ standing }: { standing: Standing }): ReactNode {
  const { status, since, restrictions, reasonCode, basis, successor } = standing;
  return (
    status !== 'active' && (
      <Notice
        tone="wait"
        title={
          <>
            {sentenceOf(status)} <Time at={since} />
          </>
        }
      >
        <p>
          <Written
            text={mayAct(status) ? effectOf(restrictions) : 'Calls to and from it are refused.'}
          />
        </p>
        {reasonCode && <p>Reason: {REASONS[reasonCode] ?? sentenceOf(reasonCode)}</p>}
        {basis && (
          <p>
            Basis: <Written text={basis} />
          </p>
        )}
        {successor && (
          <p>
            Successor:{' '}
            <LinkIf to={entryPathOf(successor)} needs="listGrants">
              {successor}
            </LinkIf>
          </p>
        )}
      </Notice>
    )
  );
}

function GrantsNotice({ standing }: { standing: Standing }): ReactNode {
  const { status, mayCall } = standing;
  if (!mayAct(status) || !Array.isArray(mayCall)) return null;
  return isCutOff(standing) ? (
    <Notice tone="bad" title="It can call nobody">
      It has had a grant for calls, and none in force allows one now. Its calls are rejected,
      whatever its connections allow, until an admin records another in the registry.
    </Notice>
  ) : (
    <Notice tone="wait" title="Its grants limit whom it can call">
      Only <Written text={mayCall.map(nameOf).join(', ')} />. Its other calls are rejected, whatever
      its connections allow.
    </Notice>
  );
}

/** Whatever in the registry keeps an agent from calling or being called, and why. */
export function StandingNotices({ agent }: { agent: string }): ReactNode {
  const standing = useStanding(agent);
  return (
    standing && (
      <>
        <StatusNotice standing={standing} />
        <GrantsNotice standing={standing} />
      </>
    )
  );
}

import type { Connection } from '@handfast/contracts';
import type { ReactNode } from 'react';
import { LinkIf } from '../parts/links.tsx';
import { Status } from '../ui/status.tsx';
import { Time, useNow } from '../ui/time.tsx';
import { sentenceOf } from '../ui/words.ts';
import { canExpire, canSignAgain, standingOf } from './standing.ts';

export function ConnectionStatus({ connection }: { connection: Connection }): ReactNode {
  const standing = standingOf(connection, useNow());
  const isWaiting = ['unconfirmed', 'blocked', 'bearer_stopped'].includes(standing);
  return <Status value={isWaiting ? 'waiting' : standing} label={sentenceOf(standing)} />;
}

/** When it ends or has ended, for a cell. */
export function End({ connection }: { connection: Connection }): ReactNode {
  const { status, endedAt, expires, agreement, renewsAt } = connection;
  if (endedAt)
    return (
      <span className="dim">
        Ended <Time at={endedAt} />
      </span>
    );
  if (!canExpire(connection)) return null;
  if (status === 'expired')
    return (
      <span className="dim">
        Expired <Time at={expires} />
      </span>
    );
  return (agreement || renewsAt) && canSignAgain(connection) ? (
    'Renews itself'
  ) : (
    <>
      Expires <Time at={expires} />
    </>
  );
}

export function AgreementLink({ name }: { name: string }): ReactNode {
  return (
    <LinkIf to={`/agreements/show/${name}`} needs="showAgreement" about={{ name }}>
      {name}
    </LinkIf>
  );
}

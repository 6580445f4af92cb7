import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useRead } from '../api/hooks.ts';
import { isOutage } from '../ui/http.ts';
import { useLastingError } from '../ui/lasting-error.ts';
import { Solo } from '../ui/layout.tsx';
import { Notice } from '../ui/states.tsx';
import { Written } from '../ui/text.tsx';
import { troubleIn } from './trouble.ts';

function Alarm({ title, text }: { title: string; text: string }): ReactNode {
  return (
    <div className="alarm" role="alert">
      <strong>{title}</strong>
      <Written text={text} />
    </div>
  );
}

/** In the place of the whole console, by whatever goes on asking meanwhile. */
export function CannotStart({ error }: { error: Error }): ReactNode {
  return (
    <Solo title="The console cannot start">
      <Alarm title="The gateway is not serving" text={error.message} />
      <p className="dim">This page goes on by itself once it is.</p>
    </Solo>
  );
}

/** A gateway whose ledger has forked honours no session, and gives the reason with its refusal. */
export function Outage(): ReactNode {
  const status = useRead('getStatus', {}, { live: true });
  const error = useLastingError(status);
  if (isOutage(error)) return <Alarm title="The gateway is not serving" text={error.message} />;
  const trouble = status.data && troubleIn(status.data);
  return trouble && <Alarm {...trouble} />;
}

export function WatchedLogAlarms(): ReactNode {
  const logs = useRead('listWatchedLogs', {}, { live: true }).data?.items ?? [];
  const alarmed = logs.filter(({ status }) => status === 'forked' || status === 'behind');
  if (!alarmed[0]) return null;
  const [{ origin, status }, others] = [alarmed[0], alarmed.length - 1];
  return (
    <Notice tone="bad" title="A ledger that this gateway witnesses has lost or changed records">
      <Written text={origin} /> is {status}
      {others > 0 && `, and there is an alarm on ${others} more`}.{' '}
      <Link href="/audit/witnesses">See the evidence</Link>
    </Notice>
  );
}

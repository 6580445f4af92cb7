import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Output } from '../api/client.ts';
import { useRead } from '../api/hooks.ts';
import { RequestError } from '../ui/http.ts';
import { Notice } from '../ui/states.tsx';
import { Written } from '../ui/text.tsx';

export function Alarm({ title, text }: { title: string; text: string }): ReactNode {
  return (
    <div className="alarm" role="alert">
      <strong>{title}</strong>
      <Written text={text} />
    </div>
  );
}

function troubleIn({ down, sealing, vault }: Output<'getStatus'>): [string, string] | undefined {
  const away = `Not answering: ${down.join(', ')}`;
  if (sealing)
    return ['The ledger is not sealing', down.length > 0 ? `${sealing} ${away}.` : sealing];
  if (down.length > 0)
    return [away, 'Some calls and pages will fail until the gateway is whole again.'];
  return vault ? ['Vault cannot be used', vault] : undefined;
}

/** A gateway whose ledger has forked honours no session, and gives the reason with its refusal. */
export function Outage(): ReactNode {
  const { data, error } = useRead('getStatus', {}, { live: true });
  const isUnserved = error instanceof RequestError && (error.status === 0 || error.status >= 500);
  if (isUnserved) return <Alarm title="The gateway is not serving" text={error.message} />;
  const trouble = data && troubleIn(data);
  return trouble && <Alarm title={trouble[0]} text={trouble[1]} />;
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

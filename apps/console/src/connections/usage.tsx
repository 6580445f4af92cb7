import { Group, Progress } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Output } from '../api/client.ts';
import { useRead } from '../api/hooks.ts';
import { useMay } from '../api/may.ts';
import { Panel } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { numberOf, sentenceOf, spanOf } from '../ui/words.ts';

const DOLLARS = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' });

function Quota({
  meter,
  seconds,
  per,
  used,
  max,
}: Output<'connectionUsage'>['quotas'][number]): ReactNode {
  const window = spanOf(seconds).replace(/^1 /, '');
  const label = `${meter === 'cents' ? 'Spend' : sentenceOf(meter)} in the last ${window}${per ? ', to all agents of the agreement' : ''}`;
  const format = (value: number): string =>
    meter === 'cents' ? DOLLARS.format(value / 100) : numberOf(value);
  return (
    <div className="stack tight">
      <Group justify="space-between">
        {label}
        <b>{max === undefined ? format(used) : `${format(used)} of ${format(max)}`}</b>
      </Group>
      {max !== undefined && (
        <Progress
          aria-label={label}
          value={used >= max ? 100 : (100 * used) / max}
          color={used >= max ? 'var(--series-b)' : 'var(--series-a)'}
        />
      )}
    </div>
  );
}

export function UsagePanel({ connectionId }: { connectionId: string }): ReactNode {
  const usage = useRead('connectionUsage', { connectionId }, { live: true });
  if (!useMay('connectionUsage')) return null;
  return (
    <Panel title="Quota used">
      <Loaded query={usage}>
        {({ quotas, isCountedByPartner }) =>
          isCountedByPartner ? (
            <p className="dim">The partner's gateway keeps the count, and enforces the limits.</p>
          ) : quotas.length === 0 ? (
            <p className="dim">This gateway counts no quota for these terms.</p>
          ) : (
            quotas.map((quota) => (
              <Quota key={`${quota.meter} ${quota.seconds} ${quota.per} ${quota.max}`} {...quota} />
            ))
          )
        }
      </Loaded>
    </Panel>
  );
}

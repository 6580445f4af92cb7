import { ChannelEvent } from '@handfast/contracts';
import type { Manifest, WantedChannel } from '../manifest/manifest.ts';
import { outsideScope } from '../problems.ts';
import type { State } from '../state.ts';
import { creationOf } from './creation.ts';
import { asSet, differences, type Planned } from './step.ts';

export function planChannel(
  entry: WantedChannel,
  state: State,
  { scope, intent }: Manifest,
): Planned {
  const { name, owner, format, events, url, secret, fingerprint } = entry;
  const current = state.channels.find((one) => one.name === name);
  if (scope.owner && owner !== scope.owner) return [outsideScope(entry.at('owner'), scope)];
  if (scope.owner && current && current.owner !== scope.owner)
    return [outsideScope(entry.at('name'), scope)];

  const step = { entry, kind: 'channel', name } as const;
  // An auditor's plan has no URL, and is never carried out.
  const work = url
    ? ({ type: 'setChannel', input: { name, owner, format, events, url, secret } } as const)
    : undefined;
  if (!current) return creationOf(step, work, state, intent);

  const changes = differences({
    owner: [current.owner, owner ?? null],
    format: [current.format, format],
    events: [asSet(current.events), asSet(events ?? ChannelEvent.options)],
    'url or secret': [current.fingerprint, fingerprint ?? current.fingerprint],
  });
  return changes.length > 0
    ? { ...step, id: name, action: 'update', changes, work }
    : { ...step, id: name, action: 'unchanged' };
}

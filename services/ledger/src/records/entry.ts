import type { FollowedEvent } from '@handfast/event-log';
import type { LedgerRecord, RecordKind } from '@handfast/evidence';

const KINDS: Record<string, RecordKind> = {
  CallDecided: 'decision',
  RefusalsCounted: 'count',
  TaskFinished: 'outcome',
};

export const connectionChainOf = (connectionId: string): string => `connection:${connectionId}`;

/** The record that attests an event, before it has a place in its chain. */
export function entryOf(event: FollowedEvent): Omit<LedgerRecord, 'format' | 'seq' | 'prev'> {
  const { id, log, position, type, schemaVersion, time, actor, contentDigest } = event;
  const data = event.data as Record<string, unknown>;
  const { connectionId } = data;
  return {
    id,
    kind: KINDS[type] ?? (log === 'registry' ? 'registry' : 'admin'),
    type,
    schemaVersion,
    time,
    actor,
    source: { log, position },
    data,
    contentDigest,
    chain: typeof connectionId === 'string' ? connectionChainOf(connectionId) : `log:${log}`,
  };
}

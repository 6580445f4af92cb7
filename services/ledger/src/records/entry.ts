import type { LoggedEvent } from '@handfast/contracts';
import {
  connectionChainOf,
  ERASURE_TYPE,
  type LedgerRecord,
  type RecordKind,
} from '@handfast/evidence';

export type Entry = Omit<LedgerRecord, 'format' | 'seq' | 'prev'>;

const KINDS: Record<string, RecordKind> = {
  CallDecided: 'decision',
  RefusalsCounted: 'count',
  TaskFinished: 'outcome',
  TasksRead: 'read',
  TaskErased: 'erasure',
  ReadsErased: 'erasure',
  [ERASURE_TYPE]: 'erasure',
};

/** The record that attests an event, before it has a place in its chain. */
export function entryOf(event: Omit<LoggedEvent, 'stream' | 'version'> & { log: string }): Entry {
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

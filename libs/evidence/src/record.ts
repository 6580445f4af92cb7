import { z } from 'zod';
import { leafHashOf } from './merkle/hashes.ts';

export const RecordKind = z.enum([
  'decision',
  'count',
  'outcome',
  'erasure',
  'admin',
  'registry',
  'read',
]);
export type RecordKind = z.infer<typeof RecordKind>;

/** A record's place in its chain: each connection has one, and so has each log for the rest. */
export interface ChainLink {
  seq: number;
  hash: string;
}

export interface LedgerRecord {
  format: 1;
  /** The id of the event that the record attests. */
  id: string;
  kind: RecordKind;
  type: string;
  schemaVersion: number;
  time: string;
  actor: string | null;
  source: { log: string; position: number };
  data: Record<string, unknown>;
  /** The salted digest of the event's erasable content, such as a decision's inputs. */
  contentDigest: string | null;
  chain: string;
  seq: number;
  prev: string | null;
}

export const connectionChainOf = (connectionId: string): string => `connection:${connectionId}`;

/** The RFC 6962 leaf hash of a record's bytes. */
export function hashOf(bytes: string): string {
  return leafHashOf(bytes).toString('hex');
}

/** Puts a record after `last` in its chain, and fixes its bytes. Nothing ever writes them again. */
export function link(
  entry: Omit<LedgerRecord, 'format' | 'seq' | 'prev'>,
  last: ChainLink | undefined,
): ChainLink & { bytes: string } {
  const seq = last ? last.seq + 1 : 0;
  const record: LedgerRecord = { ...entry, format: 1, seq, prev: last?.hash ?? null };
  const bytes = JSON.stringify(record);
  return { seq, bytes, hash: hashOf(bytes) };
}

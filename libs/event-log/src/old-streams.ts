// What a service asks of its log, to learn which streams an archive may remove.
import type { LogMark } from '@handfast/contracts';
import { type RawBuilder, sql } from 'kysely';
import type { Database } from './database.ts';
import type { AnyEvent, BareEvent } from './events.ts';
import type { LogReader } from './read.ts';

/** A stream that has an event from before its log's start. */
export interface OldStream<Event extends AnyEvent> {
  stream: string;
  /** How many events it has. */
  length: number;
  /** None of them is later than the start. */
  isOver: boolean;
  /** Those of the types that were asked for. */
  events: BareEvent<Event>[];
}

const positionsOf = async (db: Database, query: RawBuilder<LogMark>): Promise<number[]> =>
  (await query.execute(db)).rows.map(({ position }) => position);

const streamsOf = async (db: Database, query: RawBuilder<{ stream: string }>): Promise<string[]> =>
  (await query.execute(db)).rows.map(({ stream }) => stream);

/**
 * The streams of these `kinds` among the next events before the log's start, oldest first. `next`
 * is the `after` from which to go on, if there may be more.
 */
export async function oldStreams<Event extends AnyEvent>(
  db: Database,
  log: LogReader<Event>,
  {
    after,
    limit,
    kinds,
    types,
  }: { after: number; limit: number; kinds: string[]; types: Event['type'][] },
): Promise<{ streams: OldStream<Event>[]; next: number | null }> {
  const { position: start } = await log.start();
  const { rows } = await sql<Omit<OldStream<Event>, 'events'> & { position: number }>`
    select old.position, old.stream, last.version as length, last.position <= ${start} as "isOver"
    from (
      select position, stream from events where position > ${after} and position <= ${start}
      order by position limit ${limit}
    ) as old, lateral (
      select position, version from events where stream = old.stream order by version desc limit 1
    ) as last
    order by old.position`.execute(db);
  const streams = new Map<string, OldStream<Event>>();
  for (const { stream, length, isOver } of rows) {
    if (kinds.some((kind) => stream.startsWith(`${kind}:`)))
      streams.set(stream, { stream, length, isOver, events: [] });
  }
  for (const event of await log.within([...streams.keys()], types))
    streams.get(event.stream)?.events.push(event);
  return { streams: [...streams.values()], next: rows[limit - 1]?.position ?? null };
}

/** Those of these positions that no archive has taken. */
export const remainingPositions = (db: Database, positions: number[]): Promise<number[]> =>
  positionsOf(db, sql`select position from events where position = any(${positions}::bigint[])`);

/** Likewise, of streams. */
export const remainingStreams = (db: Database, streams: string[]): Promise<string[]> =>
  streamsOf(db, sql`select stream from events where stream = any(${streams}) and version = 1`);

/** Those of these streams that have an event after the log's start. */
export function streamsGoingOn(db: Database, streams: string[]): Promise<string[]> {
  const query = sql<{ stream: string }>`
    select stream from unnest(${streams}::text[]) as asked (stream) where (
      select position from events where stream = asked.stream collate "C"
      order by version desc limit 1
    ) > (select coalesce(max(position), 0) from log_starts)`;
  return streamsOf(db, query);
}

/** Those of these positions whose events still hold a key. It looks at every key. */
export async function keyedPositions(db: Database, positions: number[]): Promise<number[]> {
  if (positions.length === 0) return [];
  const query = sql<LogMark>`
    select position from event_keys
    where expires_at > now() and position = any(${positions}::bigint[])`;
  return positionsOf(db, query);
}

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
export async function remainingPositions(db: Database, positions: number[]): Promise<number[]> {
  const { rows } = await sql<LogMark>`
    select position from events where position = any(${positions}::bigint[])`.execute(db);
  return rows.map(({ position }) => position);
}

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

/** Keys have no index by position, so a search looks at all of them. This spares most batches one. */
export class KeyHolders {
  /** No event before it holds a key. None ever will, since a key is written only with its event. */
  private first = 0;

  constructor(private readonly db: Database) {}

  /** Those of these positions whose events still hold a key. */
  async among(positions: number[]): Promise<number[]> {
    if (positions.every((position) => position < this.first)) return [];
    const { rows } = await sql<{ first: number; holders: number[] | null }>`
      select coalesce(min(position), (select position + 1 from log_head)) as first,
        json_agg(position) filter (where position = any(${positions}::bigint[])) as holders
      from event_keys where expires_at > now()`.execute(this.db);
    this.first = rows[0]?.first ?? 0;
    return rows[0]?.holders ?? [];
  }
}

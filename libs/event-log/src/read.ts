import type { LogMark, LogPage, LogPageRequest } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { type RawBuilder, sql } from 'kysely';
import type { Database } from './database.ts';
import type { StoredEvent } from './events.ts';

/** How many positions one page covers. */
const PAGE_SIZE = 2_000;

type EventRow = Omit<StoredEvent, 'content'>;

const COLUMNS = sql.raw(`position, id, stream, version, type, schema_version as "schemaVersion",
  to_char(time at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') as time,
  actor, data, content_digest as "contentDigest"`);

async function readWithContent(db: Database, where: RawBuilder<unknown>): Promise<StoredEvent[]> {
  const { rows } = await sql<EventRow & { body: string | null }>`
    select ${COLUMNS}, body from events left join contents using (position)
    where ${where} order by position`.execute(db);
  return rows.map(({ body, ...event }) => ({
    ...event,
    content: body === null ? undefined : (JSON.parse(body) as unknown),
  }));
}

export function readStreams(db: Database, streams: string[]): Promise<StoredEvent[]> {
  return readWithContent(db, sql`stream = any(${streams})`);
}

export function readRange(db: Database, after: number, count: number): Promise<StoredEvent[]> {
  return readWithContent(db, sql`position > ${after} and position <= ${after + count}`);
}

export async function readHead(db: Database): Promise<number> {
  const { rows } = await sql<{ position: number }>`select position from log_head`.execute(db);
  return rows[0]?.position ?? 0;
}

/** The log's last position, and the id of the event at `position`. */
async function readEnds(db: Database, position: number): Promise<{ head: number; id?: string }> {
  const { rows } = await sql<{ head: number; id: string | null }>`
    select position as head, (select id from events where position = ${position}) from log_head
  `.execute(db);
  return { head: rows[0]?.head ?? 0, id: rows[0]?.id ?? undefined };
}

export async function readPage(db: Database, request: LogPageRequest): Promise<LogPage> {
  const { after, afterId, types } = request;
  const { head, id } = await readEnds(db, after);
  // A restored log may have grown past the reader's position again, so its length proves nothing.
  if (head < after || (afterId !== undefined && afterId !== id)) {
    throw new HandfastError(
      'log_diverged',
      `The event that was read at position ${after} is no longer in its log. The database has been restored to an earlier point.`,
    );
  }
  const through = Math.min(head, after + PAGE_SIZE);
  if (through <= after) return { events: [], through, cutAt: null };

  // The last event is read whatever its type, for its time.
  const wanted = types ? sql`and (type = any(${types}) or position = ${through})` : sql``;
  const { rows: events } = await sql<EventRow>`
    select ${COLUMNS} from events
    where position > ${after} and position <= ${through} ${wanted} order by position`.execute(db);
  return {
    events: types ? events.filter(({ type }) => types.includes(type)) : events,
    through,
    throughId: events.at(-1)?.id,
    cutAt: through < head ? (events.at(-1)?.time ?? null) : null,
  };
}

/** The last event before `time`, found by halving: time never runs backwards within a log. */
export async function seek(db: Database, time: string | undefined): Promise<LogMark> {
  let high = await readHead(db);
  let low = time === undefined ? high : 0;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    const { rows } = await sql`
      select from events where position = ${middle} and time < ${time}`.execute(db);
    if (rows.length > 0) low = middle;
    else high = middle - 1;
  }
  return { position: low, id: (await readEnds(db, low)).id };
}

import type { LogPage, LogPageRequest } from '@handfast/contracts';
import { type RawBuilder, sql } from 'kysely';
import type { Database } from './database.ts';
import type { StoredEvent } from './events.ts';

/** How many positions one page covers. */
const PAGE_SIZE = 2_000;

type EventRow = Omit<StoredEvent, 'time' | 'content'> & { time: Date };

const COLUMNS = sql.raw(`position, id, stream, version, type, schema_version as "schemaVersion",
  time, actor, data, content_digest as "contentDigest"`);

async function readWithContent(db: Database, where: RawBuilder<unknown>): Promise<StoredEvent[]> {
  const { rows } = await sql<EventRow & { body: string | null }>`
    select ${COLUMNS}, body from events left join contents using (position)
    where ${where} order by position`.execute(db);
  return rows.map(({ time, body, ...event }) => ({
    ...event,
    time: time.toISOString(),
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

export async function readPage(db: Database, { after, types }: LogPageRequest): Promise<LogPage> {
  const head = await readHead(db);
  const through = Math.min(head, after + PAGE_SIZE);
  if (through <= after) return { events: [], through, cutAt: null };

  // The last event is read whatever its type, for its time.
  const wanted = types ? sql`and (type = any(${types}) or position = ${through})` : sql``;
  const { rows } = await sql<EventRow>`
    select ${COLUMNS} from events
    where position > ${after} and position <= ${through} ${wanted} order by position`.execute(db);
  const events = rows.map((row) => ({ ...row, time: row.time.toISOString() }));
  return {
    events: types ? events.filter(({ type }) => types.includes(type)) : events,
    through,
    cutAt: through < head ? (events.at(-1)?.time ?? null) : null,
  };
}

import { batchedLookup } from '@handfast/batch';
import {
  type EventDefinitions,
  type LoggedEvent,
  type LogMark,
  type LogPage,
  type LogPageRequest,
  type LogStart,
  upcast,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { type RawBuilder, sql } from 'kysely';
import { type Database, isOutage } from './database.ts';
import type { AnyEvent, BareEvent, StoredEvent } from './events.ts';

/** How many positions one page covers. */
const PAGE_SIZE = 2_000;

const TIME = sql.raw(`to_char(time at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') as time`);

const COLUMNS = sql`position, id, stream, version, type, schema_version as "schemaVersion", ${TIME},
  actor, data, content_digest as "contentDigest"`;

const whole = (where: RawBuilder<unknown>): RawBuilder<unknown> => sql`
  select ${COLUMNS}, body from events left join contents using (position)
  where ${where} order by position`;

/** A row for each position, until content passes `maxBytes`. `offset 0` keeps each a lookup. */
const rowsAt = (positions: number[], maxBytes: number): RawBuilder<unknown> => sql`(
  select ordinal, found.*, sum(octet_length(body)) over (
    order by ordinal rows between unbounded preceding and 1 preceding
  ) as bytes_before
  from unnest(${positions}::bigint[]) with ordinality as wanted (position, ordinal)
  left join lateral (
    select * from events join contents using (position) where position = wanted.position offset 0
  ) as found on true
) as sized where coalesce(bytes_before, 0) < ${maxBytes}::float8`;

type Tailed<Event extends AnyEvent> = StoredEvent<Event> & {
  key: string;
  /** Of its content, in bytes. */
  size: number;
  /** It takes its page past the limit on bytes. */
  isOver: boolean;
};

/** Reads a log. Events come in today's shape, unless a method says otherwise. */
export class LogReader<Event extends AnyEvent> {
  private readonly lookup: (stream: string) => Promise<StoredEvent<Event>[]>;

  constructor(
    protected readonly db: Database,
    private readonly name: string,
    protected readonly definitions: EventDefinitions,
  ) {
    this.lookup = batchedLookup(
      (streams) => this.select(whole(sql`stream = any(${streams})`)),
      ({ stream }) => stream,
      { name: `${name} read`, maxItems: 64, isItemFault: (error) => !isOutage(error) },
    );
  }

  read(stream: string, tx?: Database): Promise<StoredEvent<Event>[]> {
    return tx ? this.select(whole(sql`stream = ${stream}`), tx) : this.lookup(stream);
  }

  /** A stream's first event, the `count` after a version, and its last `count`. */
  ends(stream: string, count: number, after = 0): Promise<BareEvent<Event>[]> {
    return this.select(sql`
      select ${COLUMNS} from events where stream = ${stream} and (
        version = 1 or version between ${after + 1} and ${after + count} or
        version > (select max(version) from events where stream = ${stream}) - ${count}
      ) order by version`);
  }

  /**
   * For each key, `<stream> <version>`, the events after that version. They end with the one that
   * passes `maxBytes`, whose content is left out if it is larger than that by itself.
   */
  tails(keys: string[], maxEvents: number, maxBytes: number): Promise<Tailed<Event>[]> {
    return this.select(sql`
      select key, ${COLUMNS}, size, through > ${maxBytes} as "isOver",
        case when size <= ${maxBytes} then body end as body
      from unnest(${keys}::text[]) as key, lateral (
        select *, sum(size) over (order by version) as through from (
          select *, coalesce(octet_length(body), 0) as size
          from events left join contents using (position)
          where stream = split_part(key, ' ', 1) collate "C"
            and version > split_part(key, ' ', 2)::int
          order by version limit ${maxEvents}
        ) as next
      ) as page
      where through - size <= ${maxBytes} order by key, version`);
  }

  /** The bytes of each stream's content. Postgres knows a value's length without reading it. */
  sizes(streams: string[]): Promise<{ stream: string; bytes: number }[]> {
    return this.rows(sql`
      select stream, (
        select coalesce(sum((
          select octet_length(body) from contents where position = events.position
        )), 0)::float8 from events where stream = asked.stream collate "C"
      ) as bytes
      from unnest(${streams}::text[]) as asked (stream)`);
  }

  /** The events of the streams under a prefix that `actor` began. It looks at all of those streams. */
  begunBy(actor: string, prefix: string): Promise<BareEvent<Event>[]> {
    return this.select(sql`
      select ${COLUMNS} from events where stream = any(array(
        select stream from events where stream like ${`${prefix}%`} and version = 1 and actor = ${actor}
      )) order by stream, version`);
  }

  /** `where` gives members that `data` must have, in the shape in which it was written. */
  between(
    after: number,
    through: number,
    { type, where = {}, tx }: { type?: string; where?: object; tx?: Database } = {},
  ): Promise<StoredEvent<Event>[]> {
    const conditions = [
      sql`position > ${after} and position <= ${through}`,
      ...(type ? [sql`type = ${type}`] : []),
      ...Object.entries(where).flatMap(([name, value]) =>
        value === undefined ? [] : sql`data ->> ${name} = ${value}`,
      ),
    ];
    return this.select(whole(sql.join(conditions, sql` and `)), tx);
  }

  /** The next events, across any gap that an archive has left. */
  following(after: number, limit: number, tx?: Database): Promise<StoredEvent<Event>[]> {
    const next = sql`select position from events where position > ${after} order by position limit ${limit}`;
    return this.select(whole(sql`position = any(array(${next}))`), tx);
  }

  /** These streams' events of these types. */
  within(streams: string[], types: Event['type'][]): Promise<BareEvent<Event>[]> {
    return this.select(sql`
      select ${COLUMNS} from events
      where stream = any(${streams}) and type = any(${types}) order by position`);
  }

  /** It looks at the whole log, so it is for rare work on a rare type. */
  everyOf<Type extends Event['type']>(
    type: Type,
  ): Promise<StoredEvent<Extract<Event, { type: Type }>>[]> {
    return this.select(whole(sql`type = ${type}`));
  }

  /** The values that a member of `data` has in such events, of those that still have content. Likewise rare. */
  async valuesOf(type: Event['type'], member: string): Promise<string[]> {
    const rows = await this.rows<{ value: string }>(sql`
      select distinct data ->> ${member} as value from events join contents using (position)
      where type = ${type} order by value`);
    return rows.map(({ value }) => value);
  }

  /** Those of these events that have content, in this order, until it passes `maxBytes`. */
  async at(positions: number[], maxBytes = Infinity): Promise<StoredEvent<Event>[]> {
    if (positions.length === 0) return [];
    return this.select(sql`
      select ${COLUMNS}, body from ${rowsAt(positions, maxBytes)} and body is not null
      order by ordinal`);
  }

  /** Likewise, the bytes that open each event's digest. Null for another type, or if any are gone. */
  async openings(
    type: Event['type'],
    positions: number[],
    maxBytes: number,
  ): Promise<({ salt: string; body: string } | null)[]> {
    const rows = await this.rows<{ type: string | null; salt: string | null; body: string }>(sql`
      select type, salt, body from ${rowsAt(positions, maxBytes)} order by ordinal`);
    return rows.map(({ type: its, salt, body }) => (its === type && salt ? { salt, body } : null));
  }

  /** How the content of each of these events begins. The rest, however large, is not read. */
  beginnings(positions: number[], length: number): Promise<{ position: number; text: string }[]> {
    return this.rows(sql`
      select position, substr(body, 1, ${length}::int) as text from contents
      where position = any(${positions}::bigint[])`);
  }

  /**
   * The latest events between two positions whose beginning meets all the conditions. It
   * opens with `prefix` and stops at `end` or after `length`. No index helps, so keep the range short.
   */
  beginningWith(
    { prefix, end, length }: { prefix: string; end: string; length: number },
    conditionsOn: (beginning: RawBuilder<unknown>) => RawBuilder<unknown>[],
    { after, before, limit }: { after: number; before: number; limit: number },
  ): Promise<Pick<LoggedEvent, 'id' | 'position' | 'time'>[]> {
    const beginning = sql`split_part(substr(body, 1, ${length}::int), ${end}, 1)`;
    const tests = sql.join([sql`true`, ...conditionsOn(beginning)], sql` and `);
    return this.rows(sql`
      select id, found.position, ${TIME} from (
        select position from contents
        where position > ${after} and position < ${before}
          and case when starts_with(body, ${prefix}) then ${tests} end
        order by position desc limit ${limit}
      ) as found, lateral (select id, time from events where position = found.position offset 0) as event
      order by found.position desc`);
  }

  async timeAt(position: number): Promise<string | undefined> {
    const query = sql`select ${TIME} from events where position = ${position}`;
    return (await this.rows<{ time: string }>(query))[0]?.time;
  }

  /** The next events that have content to erase. */
  erasable(after: number, limit: number, among?: number[]): Promise<BareEvent<Event>[]> {
    return this.select(sql`
      select event.* from (
        select position from contents where position > ${after}
          ${among ? sql`and position = any(${among}::bigint[])` : sql``}
        order by position limit ${limit}
      ) as batch, lateral (
        select ${COLUMNS} from events where position = batch.position offset 0
      ) as event
      order by batch.position`);
  }

  /** The events that hold these keys. A key whose time is up is freed for another instead. */
  holders(keys: string[]): Promise<(BareEvent<Event> & { key: string })[]> {
    return this.select(sql`
      with freed as (delete from event_keys where key = any(${keys}) and expires_at <= now())
      select key, ${COLUMNS} from event_keys join events using (position)
      where key = any(${keys}) and expires_at > now()`);
  }

  /** By the database's clock. False if there is no event at `position`. */
  async isOlderThan(position: number, ms: number): Promise<boolean> {
    const rows = await this.rows(sql`
      select from events where position = ${position}
        and time < clock_timestamp() - ${ms} * interval '1 millisecond'`);
    return rows.length > 0;
  }

  async head(tx?: Database): Promise<number> {
    const [head] = await this.rows<LogMark>(sql`select position from log_head`, tx);
    return head?.position ?? 0;
  }

  /** Whether a mark is of this log. `doctor` asks that of data which it has not upgraded. */
  async has({ position, id }: LogMark): Promise<boolean> {
    if (position > (await this.head())) return false;
    const [event] = await this.rows<LogMark>(
      sql`select id from events where position = ${position}`,
    );
    return (event ?? (await this.start())).id === id;
  }

  /** The last event that has been archived, or position 0. Only after it has the log no gaps. */
  async start(): Promise<LogStart> {
    const [start] = await this.rows<LogStart>(sql`
      select position, id, ${TIME} from log_starts order by position desc limit 1`);
    return start ?? { position: 0 };
  }

  /** The time of the last archived event, if a range that begins at `from` reaches back to it. */
  async archivedThrough(from: string | undefined): Promise<string | undefined> {
    const { time } = await this.start();
    return time && (from === undefined || Date.parse(from) <= Date.parse(time)) ? time : undefined;
  }

  /** Events in order of position, as they were written, and without their content. */
  async page({ after, afterId, types }: LogPageRequest): Promise<LogPage> {
    const { head, start, id } = await this.headAndIdAt(after);
    if (after < start) throw await this.archived();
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
    const events = await this.rows<LoggedEvent>(sql`
      select ${COLUMNS} from events
      where position > ${after} and position <= ${through} ${wanted}
        -- An archive may have come since the last statement.
        and not exists (select from log_starts where position > ${after})
      order by position`);
    if (events.length === 0) throw await this.archived();
    return {
      events: types ? events.filter(({ type }) => types.includes(type)) : events,
      through,
      throughId: events.at(-1)?.id,
      cutAt: through < head ? (events.at(-1)?.time ?? null) : null,
    };
  }

  /** The last event before `time`, or else the start. Time never runs backwards within a log. */
  async seek(time: string | undefined): Promise<LogMark> {
    let high = await this.head();
    let low = time === undefined ? high : (await this.start()).position;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      const rows = await this.rows(
        sql`select from events where position = ${middle} and time < ${time}`,
      );
      if (rows.length > 0) low = middle;
      else high = middle - 1;
    }
    return { position: low, id: (await this.headAndIdAt(low)).id };
  }

  private async headAndIdAt(
    position: number,
  ): Promise<{ head: number; start: number; id?: string }> {
    const [row] = await this.rows<{ head: number; start: number | null; id: string | null }>(sql`
      select position as head, (select max(position) from log_starts) as start, coalesce(
        (select id from events where position = ${position}),
        (select id from log_starts where position = ${position})
      ) as id from log_head`);
    return { head: row?.head ?? 0, start: row?.start ?? 0, id: row?.id ?? undefined };
  }

  private async archived(): Promise<HandfastError> {
    const { position, time = '' } = await this.start();
    return new HandfastError(
      'record_archived',
      `Those events have been archived. The log of ${this.name} now begins at position ${position + 1}, after ${time}.`,
      { fields: { log: this.name, position: position + 1, time } },
    );
  }

  private async rows<Row>(query: RawBuilder<unknown>, db = this.db): Promise<Row[]> {
    return (await query.execute(db)).rows as Row[];
  }

  private async select<Read>(query: RawBuilder<unknown>, db?: Database): Promise<Read[]> {
    const rows = await this.rows<LoggedEvent & { body?: string | null }>(query, db);
    return rows.map(({ body, ...event }) => {
      const content: unknown = body ? JSON.parse(body) : undefined;
      return upcast(this.definitions, { ...event, content }) as Read;
    });
  }
}

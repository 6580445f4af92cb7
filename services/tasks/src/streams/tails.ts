import { batchedLookup } from '@handfast/batch';
import { Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { LARGE_BYTES } from '../tasks/lanes.ts';
import { streamOf, TaskStore } from '../tasks/task-store.ts';
import type { TailEvent } from './updates.ts';

const PAGE_EVENTS = 200;
/** A page ends with the event that takes it past this size. */
const PAGE_BYTES = LARGE_BYTES;
const PAGES_AT_ONCE = 32;

interface Row extends Omit<TailEvent, 'time' | 'content'> {
  key: string;
  time: Date;
  position: number;
  size: number;
  /** A large one is left out. */
  body: string | null;
  more: boolean;
}

/** Reads a task's events from a version on, without loading the task. */
@Injectable()
export class Tails {
  /** Readers at the same place in the same task share one page. */
  private readonly lookup = batchedLookup(
    (keys) => this.readPages(keys),
    ({ key }) => key,
    { maxItems: PAGES_AT_ONCE },
  );

  constructor(
    private readonly db: Kysely<Tables>,
    private readonly store: TaskStore,
  ) {}

  async read(taskId: string, after: number): Promise<{ events: TailEvent[]; more: boolean }> {
    const rows = await this.lookup(`${streamOf(taskId)} ${after}`);
    // Only a page's last event can be large.
    const last = rows.at(-1);
    const large =
      last && last.size > LARGE_BYTES
        ? await this.store.lanes.read(last.data.connectionId, last.size, () =>
            this.readContent(last),
          )
        : undefined;
    const events = rows.map(({ type, data, version, time, size, body }) => {
      const content: unknown =
        size > LARGE_BYTES ? large : body === null ? undefined : JSON.parse(body);
      return { type, data, version, time: time.toISOString(), content } as TailEvent;
    });
    return { events, more: rows.length === PAGE_EVENTS || (last?.more ?? false) };
  }

  /** It may have been erased since its page was read. */
  private async readContent({ position }: Row): Promise<unknown> {
    const { rows } = await sql<{ body: string }>`
      select body from contents where position = ${position}`.execute(this.db);
    return rows[0] && JSON.parse(rows[0].body);
  }

  private async readPages(keys: string[]): Promise<Row[]> {
    const { rows } = await sql<Row>`
      select key, version, type, data, time, position, size, through > ${PAGE_BYTES} as more,
        case when size <= ${LARGE_BYTES} then body end as body
      from unnest(${keys}::text[]) as key, lateral (
        select *, sum(size) over (order by version) as through from (
          select version, type, data, time, position, body, coalesce(octet_length(body), 0) as size
          from events left join contents using (position)
          where stream = split_part(key, ' ', 1) collate "C"
            and version > split_part(key, ' ', 2)::int
          order by version limit ${PAGE_EVENTS}
        ) as next
      ) as page
      where through - size <= ${PAGE_BYTES}
      order by key, version`.execute(this.db);
    return rows;
  }
}

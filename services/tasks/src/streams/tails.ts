import { batchedLookup } from '@handfast/batch';
import type { TaskEvent } from '@handfast/contracts';
import { EventLog } from '@handfast/event-log';
import { Background } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { LARGE_BYTES } from '../tasks/lanes.ts';
import { sizeOf } from '../tasks/task.ts';
import { streamOf, TaskStore } from '../tasks/task-store.ts';
import type { TailEvent } from './updates.ts';

const PAGE_EVENTS = 200;
/** A page ends with the event that takes it past this size. */
const PAGE_BYTES = LARGE_BYTES;
const PAGES_AT_ONCE = 32;
/** Enough for the readers that keep up. An event counts for its content and a little more. */
const RECENT = { ttl: 1_000, maxSize: 8 * 1024 * 1024, maxEntrySize: 16 * 1024 };
const EVENT_BYTES = 1_024;

interface Page {
  events: TailEvent[];
  more: boolean;
}

/** Reads a task's events from a version on, without loading the task. */
@Injectable()
export class Tails {
  /** Readers at the same place in the same task share one page. */
  private readonly lookup = batchedLookup(
    (keys) => this.log.tails(keys, PAGE_EVENTS, PAGE_BYTES),
    ({ key }) => key,
    { maxItems: PAGES_AT_ONCE },
  );

  /** The output that this replica has just committed, by the same keys. */
  private readonly recent = new LRUCache<string, TailEvent>({
    ...RECENT,
    sizeCalculation: ({ content }) => sizeOf(content) + EVENT_BYTES,
  });

  constructor(
    private readonly log: EventLog<TaskEvent>,
    private readonly store: TaskStore,
    background: Background,
  ) {
    // What has been erased must not stay in memory either.
    background.repeat('forget recent output', { everyMs: RECENT.ttl }, async () => {
      this.recent.purgeStale();
    });
    log.onCommit((events) => {
      for (const event of events)
        if (event.type === 'TaskProgressed')
          this.recent.set(`${event.stream} ${event.version - 1}`, event);
    });
  }

  /** A reader who knows how far the task has come may be spared a query. */
  async read(taskId: string, after: number, through = after): Promise<Page> {
    return this.recall(streamOf(taskId), after, through) ?? this.load(taskId, after);
  }

  private recall(stream: string, after: number, through: number): Page | undefined {
    if (through <= after || through - after > PAGE_EVENTS) return undefined;
    const events = [];
    for (let [version, bytes] = [after, 0]; version < through; version += 1) {
      const event = this.recent.get(`${stream} ${version}`);
      if (!event || bytes > PAGE_BYTES) return undefined;
      bytes += sizeOf(event.content);
      events.push(event);
    }
    return { events, more: false };
  }

  private async load(taskId: string, after: number): Promise<Page> {
    const page = await this.lookup(`${streamOf(taskId)} ${after}`);
    const last = page.at(-1);
    const more = page.length === PAGE_EVENTS || (last?.isOver ?? false);
    if (!last || last.size <= PAGE_BYTES) return { events: page, more };
    // Only a page's last event can be large. It may have been erased since the page was read.
    const [large = last] = await this.store.lanes.read(last.data.connectionId, last.size, () =>
      this.log.at([last.position]),
    );
    return { events: [...page.slice(0, -1), large], more };
  }
}

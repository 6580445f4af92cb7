import { batchedLookup } from '@handfast/batch';
import type { TaskEvent } from '@handfast/contracts';
import { EventLog } from '@handfast/event-log';
import { Injectable } from '@nestjs/common';
import { LARGE_BYTES } from '../tasks/lanes.ts';
import { streamOf, TaskStore } from '../tasks/task-store.ts';
import type { TailEvent } from './updates.ts';

const PAGE_EVENTS = 200;
/** A page ends with the event that takes it past this size. */
const PAGE_BYTES = LARGE_BYTES;
const PAGES_AT_ONCE = 32;

/** Reads a task's events from a version on, without loading the task. */
@Injectable()
export class Tails {
  /** Readers at the same place in the same task share one page. */
  private readonly lookup = batchedLookup(
    (keys) => this.log.tails(keys, PAGE_EVENTS, PAGE_BYTES),
    ({ key }) => key,
    { maxItems: PAGES_AT_ONCE },
  );

  constructor(
    private readonly log: EventLog<TaskEvent>,
    private readonly store: TaskStore,
  ) {}

  async read(taskId: string, after: number): Promise<{ events: TailEvent[]; more: boolean }> {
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

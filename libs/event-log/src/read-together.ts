import {
  type LogMark,
  type LogName,
  type LogPage,
  type LogPageRequest,
  LOGS,
} from '@handfast/contracts';
import type { AnyEvent, BareEvent } from './events.ts';

/** Content stays with the log's owner. */
export type FollowedEvent<Event extends AnyEvent = AnyEvent> = BareEvent<Event> & { log: LogName };
export type Marks = Partial<Record<LogName, LogMark>>;
export type ReadLog = (log: LogName, request: LogPageRequest) => Promise<LogPage>;

/** The logs to read, each with the event types wanted, or `undefined` for all. */
export type WantedLogs = Partial<Record<LogName, string[] | undefined>>;

interface Merged {
  events: FollowedEvent[];
  /** Only those that have moved. */
  marks: Marks;
  more: boolean;
}

/** Reads one page of each log, and gives their events in an order that puts causes first. */
export async function readTogether(read: ReadLog, logs: WantedLogs, from: Marks): Promise<Merged> {
  // Effects are read before their causes, so the cause of every event read has been committed.
  const pages: [LogName, LogPage][] = [];
  for (const log of LOGS.filter((name) => name in logs).reverse()) {
    const { position: after = 0, id: afterId } = from[log] ?? {};
    const page = await read(log, { after, afterId, types: logs[log] });
    if (page.through > after) pages.unshift([log, page]);
  }
  return merge(pages);
}

/**
 * Orders pages by time, causes first on a tie. Where a log goes on beyond its page, later events of
 * the other logs are left for the next read, since their causes may be in the part not yet read.
 */
function merge(pages: [LogName, LogPage][]): Merged {
  const orderOf = (time: string, log: LogName): string => `${time} ${LOGS.indexOf(log)}`;
  const [limit] = pages.flatMap(([log, { cutAt }]) => (cutAt ? orderOf(cutAt, log) : [])).sort();
  const marks: Marks = {};
  const events = pages.flatMap(([log, page]) => {
    const taken = page.events.filter(({ time }) => !limit || orderOf(time, log) <= limit);
    const last =
      taken.length < page.events.length
        ? taken.at(-1)
        : { position: page.through, id: page.throughId };
    if (last) marks[log] = { position: last.position, id: last.id };
    return taken.map((event) => ({ ...event, log }));
  });
  // The sort is stable, and the pages come in the order of their logs.
  events.sort((a, b) => Number(a.time > b.time) - Number(a.time < b.time));
  return { events, marks, more: limit !== undefined };
}

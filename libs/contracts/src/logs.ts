import { z } from 'zod';
import { type Contract, Empty } from './contract.ts';

/** The services whose logs others follow. An event's causes are in its own or an earlier log. */
export const LOGS = ['identity', 'registry', 'policy', 'tasks'] as const;
export type LogName = (typeof LOGS)[number];

/** An event as other services and operators see it: with its content's digest, not its content. */
export const LoggedEvent = z.object({
  position: z.int(),
  id: z.string(),
  stream: z.string(),
  version: z.int(),
  type: z.string(),
  schemaVersion: z.int(),
  time: z.string(),
  actor: z.string().nullable(),
  data: z.unknown(),
  contentDigest: z.string().nullable(),
});
export type LoggedEvent = z.infer<typeof LoggedEvent>;

/** A place in a log: a position, and the id of the event there. */
export const LogMark = z.object({ position: z.int().min(0), id: z.string().optional() });
export type LogMark = z.infer<typeof LogMark>;

const LogPageRequest = z.object({
  after: z.int().min(0),
  /** If another event is at `after`, or none, the answer is `log_diverged`. */
  afterId: z.string().optional(),
  types: z.array(z.string()).optional(),
});
export type LogPageRequest = z.infer<typeof LogPageRequest>;

const LogPage = z.object({
  events: z.array(LoggedEvent),
  /** The last position that the page covers, events of other types included. */
  through: z.int(),
  throughId: z.string().optional(),
  /** When the log goes on beyond the page: the time of the event at `through`. */
  cutAt: z.string().nullable(),
});
export type LogPage = z.infer<typeof LogPage>;

export function readLogOf(log: LogName): Contract<typeof LogPageRequest, typeof LogPage> {
  return { subject: `${log}.v1.log.read`, request: LogPageRequest, reply: LogPage };
}

const Moment = z.object({ time: z.iso.datetime({ offset: true }).optional() });

/** Where to begin for the events from `time` on, or without a time, for those yet to come. */
export function seekLogOf(log: LogName): Contract<typeof Moment, typeof LogMark> {
  return { subject: `${log}.v1.log.seek`, request: Moment, reply: LogMark };
}

/** A hint that the log has grown. It may be lost, so followers also poll. */
export function noticeSubjectOf(log: LogName): string {
  return `${log}.v1.log.appended`;
}

/** Returns once the service has applied all that the logs it follows held when it was asked. */
export function catchUpOf(service: 'registry' | 'policy'): Contract<typeof Empty, typeof Empty> {
  return { subject: `${service}.v1.log.catch-up`, request: Empty, reply: Empty };
}

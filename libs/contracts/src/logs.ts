import { z } from 'zod';
import { type Contract, Empty, BUS_SERVICES, type ServiceName } from './contract.ts';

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

/** The last event of a log that has been archived, or position 0. Its pages begin after it. */
export const LogStart = LogMark.extend({ time: z.string().optional() });
export type LogStart = z.infer<typeof LogStart>;

const LogPageRequest = z.object({
  /** If it is before the log's start, the answer is `record_archived`. */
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

/** Ingress serves the taps. Every service reads identity's first event, to know whose bus it is on. */
const READERS: Record<LogName, readonly ServiceName[]> = {
  identity: [...BUS_SERVICES, 'ingress'],
  registry: ['ingress', 'ledger', 'policy'],
  policy: ['ingress', 'ledger'],
  tasks: ['ingress', 'ledger'],
};

export function readLogOf(log: LogName): Contract<typeof LogPageRequest, typeof LogPage> {
  return {
    subject: `${log}.v1.log.read`,
    askedBy: READERS[log],
    request: LogPageRequest,
    reply: LogPage,
  };
}

const Moment = z.object({ time: z.iso.datetime({ offset: true }).optional() });

const Sought = LogMark.extend({
  /** Where the events that were asked for reach into an archive: the time of its last. */
  archivedThrough: z.string().optional(),
});
export type Sought = z.infer<typeof Sought>;

/** Where to begin for the events from `time` on, or without a time, for those yet to come. */
export function seekLogOf(log: LogName): Contract<typeof Moment, typeof Sought> {
  const askedBy = log === 'identity' ? (['ingress', 'tasks'] as const) : (['ingress'] as const);
  return { subject: `${log}.v1.log.seek`, askedBy, request: Moment, reply: Sought };
}

/** A hint that the log has grown. It may be lost, so followers also poll. */
export function noticeSubjectOf(log: LogName): string {
  return `${log}.v1.log.appended`;
}

/** Returns once the service has applied all that the logs it follows held when it was asked. */
export function catchUpOf(service: 'registry' | 'policy'): Contract<typeof Empty, typeof Empty> {
  const askedBy = [service === 'registry' ? 'ingress' : 'registry'] as const;
  return { subject: `${service}.v1.log.catch-up`, askedBy, request: Empty, reply: Empty };
}

/** The registry's catch-up ends with policy's. This one leaves that out, for a caller that only reads. */
export const CatchUpRegistryAlone = {
  subject: 'registry.v1.log.catch-up-alone',
  askedBy: ['ingress'],
  request: Empty,
  reply: Empty,
} satisfies Contract;

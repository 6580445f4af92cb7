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

const LogPageRequest = z.object({ after: z.int().min(0), types: z.array(z.string()).optional() });
export type LogPageRequest = z.infer<typeof LogPageRequest>;

const LogPage = z.object({
  events: z.array(LoggedEvent),
  /** The last position that the page covers, events of other types included. */
  through: z.int(),
  /** When the log goes on beyond the page: the time of the event at `through`. */
  cutAt: z.string().nullable(),
});
export type LogPage = z.infer<typeof LogPage>;

export function readLogOf(log: LogName): Contract<typeof LogPageRequest, typeof LogPage> {
  return { subject: `${log}.v1.log.read`, request: LogPageRequest, reply: LogPage };
}

/** A hint that the log has grown. It may be lost, so followers also poll. */
export function noticeSubjectOf(log: LogName): string {
  return `${log}.v1.log.appended`;
}

/** Returns once the service has applied all that the logs it follows held when it was asked. */
export function catchUpOf(service: 'registry' | 'policy'): Contract<typeof Empty, typeof Empty> {
  return { subject: `${service}.v1.log.catch-up`, request: Empty, reply: Empty };
}

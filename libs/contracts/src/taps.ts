// What operators see of the logs: CloudEvents, on NATS subjects that end in a version.
import { z } from 'zod';
import type { EventDefinitions } from './events/event.ts';
import { IDENTITY_EVENTS } from './events/identity.ts';
import { POLICY_EVENTS } from './events/policy.ts';
import { READ_EVENTS } from './events/reads.ts';
import { REGISTRY_EVENTS } from './events/registry.ts';
import { TASK_EVENTS } from './events/tasks.ts';
import { type LoggedEvent, type LogName, LOGS } from './logs.ts';

export const EVENTS_OF: Record<LogName, EventDefinitions> = {
  identity: IDENTITY_EVENTS,
  registry: REGISTRY_EVENTS,
  policy: POLICY_EVENTS,
  tasks: { ...TASK_EVENTS, ...READ_EVENTS },
};

/** CloudEvents 1.0, structured JSON. Extension attributes must be named in lower case. */
export const CloudEvent = z.object({
  specversion: z.literal('1.0'),
  id: z.string(),
  source: z.string(),
  type: z.string(),
  subject: z.string().describe('What the event is about, such as task:<id>.'),
  time: z.string(),
  sequence: z.string().describe("The event's position in its log, padded so that it sorts."),
  actor: z.string().optional().describe('Who gave the admin command that caused the event.'),
  contentdigest: z.string().optional().describe('A salted digest of the erasable content.'),
  dataomitted: z.literal(true).optional().describe('The data was too large for NATS.'),
  data: z.unknown().optional(),
});
export type CloudEvent = z.infer<typeof CloudEvent>;

type Kind = Pick<LoggedEvent, 'type' | 'schemaVersion'>;

export type EventShape = Kind & { data: z.ZodType };

/** An event is published as it was written, so every version that a type has had keeps its subject. */
export const shapesOf = (log: LogName): EventShape[] =>
  Object.entries(EVENTS_OF[log]).flatMap(([type, today]) =>
    [...(today.earlier ?? []), today].map(({ data }, at) => ({
      type,
      schemaVersion: at + 1,
      data,
    })),
  );

export const tapStreamOf = (log: LogName): string => `HANDFAST_${log.toUpperCase()}`;
export const tapSubjectsOf = (log: LogName): string => `handfast.events.${log}.>`;

export function tapSubjectOf(log: LogName, { type, schemaVersion }: Kind): string {
  return `handfast.events.${log}.${type}.v${schemaVersion}`;
}

export function cloudEventTypeOf(log: LogName, { type, schemaVersion }: Kind): string {
  return `handfast.${log}.${type}.v${schemaVersion}`;
}

export function cloudEventOf(log: LogName, event: LoggedEvent): CloudEvent {
  return {
    specversion: '1.0',
    id: event.id,
    source: `/handfast/${log}`,
    type: cloudEventTypeOf(log, event),
    subject: event.stream,
    time: event.time,
    sequence: `${event.position}`.padStart(16, '0'),
    actor: event.actor ?? undefined,
    contentdigest: event.contentDigest ?? undefined,
    data: event.data,
  };
}

/**
 * The event types of each log that a NATS subject with wildcards selects. Letter case is ignored,
 * and `handfast.events.` or any ending may be left off.
 */
export function eventTypesUnder(pattern: string): Partial<Record<LogName, string[]>> {
  const tokens = pattern.trim().toLowerCase().split('.');
  const isWild = (token: string): boolean => token === '*' || token === '>';
  const matches = (subject: string[]): boolean =>
    tokens.length <= subject.length &&
    tokens.every((token, index) => isWild(token) || token === subject[index]);
  const selected = LOGS.map((log): [LogName, string[]] => [
    log,
    shapesOf(log).flatMap((shape) => {
      const whole = tapSubjectOf(log, shape).toLowerCase().split('.');
      return matches(whole) || matches(whole.slice(2)) ? shape.type : [];
    }),
  ]);
  return Object.fromEntries(selected.filter(([, types]) => types.length > 0));
}

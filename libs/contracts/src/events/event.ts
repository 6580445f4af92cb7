import { HandfastError } from '@handfast/errors';
import type { z } from 'zod';
import type { LoggedEvent } from '../logs.ts';

/** One type of event. `libs/event-log/README.md` says how to add one, and how to change it. */
export interface EventDefinition {
  /** Logs, taps and records keep it for ever, so it holds no secret and nothing a caller wrote. */
  data: z.ZodType;
  /** The shapes that `data` had before, from version 1 on, each with the step to the next. */
  earlier?: { data: z.ZodType; upcast(data: unknown): unknown }[];
  /** Only its type is used. It is optional if an event may have none, or may have it erased. */
  content?: z.ZodType;
  /** Content never leaves its service, and has no version: this takes every shape ever written. */
  upcastContent?(content: unknown, data: unknown): unknown;
}

export type EventDefinitions = Record<string, EventDefinition>;

type ContentOf<Definition> = Definition extends { content: z.ZodType<infer Content> }
  ? undefined extends Content
    ? { content?: Content }
    : { content: Content }
  : { content?: undefined };

/** The union of `{type, data, content}` that a table of definitions describes. */
export type EventOf<Table extends EventDefinitions> = {
  [Type in keyof Table]: { type: Type; data: z.infer<Table[Type]['data']> } & ContentOf<
    Table[Type]
  >;
}[keyof Table];

/** The version that is written today. */
export const versionOf = (definition?: EventDefinition): number =>
  (definition?.earlier?.length ?? 0) + 1;

type Written = Pick<LoggedEvent, 'type' | 'schemaVersion' | 'data'> & { content?: unknown };

/** An event in today's shape. One of a later version is refused, since it would be misread. */
export function upcast<Event extends Written>(definitions: EventDefinitions, event: Event): Event {
  const definition = definitions[event.type];
  if (!definition) return event;
  const schemaVersion = versionOf(definition);
  if (event.schemaVersion > schemaVersion) {
    throw new HandfastError(
      'unavailable',
      `A newer Handfast has written version ${event.schemaVersion} of ${event.type}. Upgrade to read it.`,
    );
  }
  if (event.schemaVersion === schemaVersion && !definition.upcastContent) return event;
  const steps = definition.earlier?.slice(event.schemaVersion - 1) ?? [];
  const data = steps.reduce((older, step) => step.upcast(older), event.data);
  const content =
    event.content && (definition.upcastContent?.(event.content, data) ?? event.content);
  return { ...event, schemaVersion, data, content };
}

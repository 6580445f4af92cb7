import type { LoggedEvent } from '@handfast/contracts';

export interface AnyEvent {
  type: string;
  data: unknown;
  /** Erasable JSON, kept beside the log. Undefined when there is none, or it has been erased. */
  content?: unknown;
}

/** Only one event can hold a key at a time. It is kept beside the log, until its time is up. */
export interface EventKey {
  value: string;
  lifetimeMs: number;
}

/** `id` is a UUID, for an event that must be named before it is committed. */
export type NewEvent<Event extends AnyEvent> = Event & { id?: string; key?: EventKey };

export type StoredEvent<Event extends AnyEvent = AnyEvent> = Event &
  Omit<LoggedEvent, 'type' | 'data'>;

/** An event that is read without its content. */
export type BareEvent<Event extends AnyEvent> = Event extends unknown
  ? Omit<StoredEvent<Event>, 'content'>
  : never;

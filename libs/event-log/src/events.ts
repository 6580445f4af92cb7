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

export type NewEvent<Event extends AnyEvent> = Event & {
  /** A UUID, for an event that must be named before it is committed. */
  id?: string;
  key?: EventKey;
  /** Is given to inline projections as the event is committed, and is not stored with it. */
  rider?: unknown;
};

export type StoredEvent<Event extends AnyEvent = AnyEvent> = Event &
  Omit<LoggedEvent, 'type' | 'data'>;

/** An event that is read without its content. */
export type BareEvent<Event extends AnyEvent> = Event extends unknown
  ? Omit<StoredEvent<Event>, 'content'>
  : never;

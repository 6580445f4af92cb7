import type { LoggedEvent } from '@handfast/contracts';

export interface AnyEvent {
  type: string;
  data: unknown;
  /** Erasable JSON, kept beside the log. Undefined when there is none, or it has been erased. */
  content?: unknown;
}

/** `id` is a UUID, for an event that must be named before it is committed. */
export type NewEvent<Event extends AnyEvent> = Event & Pick<AnyEvent, 'content'> & { id?: string };

export type StoredEvent<Event extends AnyEvent = AnyEvent> = Event &
  Pick<AnyEvent, 'content'> &
  Omit<LoggedEvent, 'type' | 'data'>;

import type { LoggedEvent } from '@handfast/contracts';
import { type RawBuilder, sql } from 'kysely';
import type { AnyTables, Database } from './database.ts';
import type { AnyEvent, NewEvent, StoredEvent } from './events.ts';
import type { Replay } from './rebuild.ts';

interface Selection<Event extends AnyEvent> {
  tables: string[];
  types: Event['type'][];
  /** Narrows `types`, so that the commits of the other events need no transaction. */
  concerns?(event: NewEvent<Event>): boolean;
  carryOver?: Replay['carryOver'];
}

/** Tables for queries, written in the transaction that appends, and from nothing but the log. */
export interface Projection<
  Event extends AnyEvent = AnyEvent,
  Tables = AnyTables,
> extends Selection<Event> {
  apply(tx: Database<Tables>, events: StoredEvent<Event>[]): Promise<void>;
}

/** An event that has yet to be given its position and time. */
export type Uncommitted<Event extends AnyEvent> = NewEvent<Event> &
  Pick<LoggedEvent, 'id' | 'version'>;

/** One that every call passes through. It joins the appending statement, to save round trips. */
export interface InlineProjection<Event extends AnyEvent = AnyEvent> extends Selection<Event> {
  /**
   * Common table expressions of a few fixed forms. They find the events' `id` and `time` in
   * `input`, and must do nothing if that is empty, as it is when the append is refused.
   */
  steps(events: Uncommitted<Event>[]): RawBuilder<unknown>;
}

export type AnyProjection<Event extends AnyEvent = AnyEvent> =
  Projection<Event> | InlineProjection<Event>;

function wantedBy<Event extends AnyEvent, Given extends Event>(
  projection: Selection<Event>,
  events: Given[],
): Given[] {
  return events.filter(
    (event) => projection.types.includes(event.type) && (projection.concerns?.(event) ?? true),
  );
}

/** A log's projections. */
export class Projections<Event extends AnyEvent> {
  private readonly separate: Projection<Event>[];
  private readonly inline: InlineProjection<Event>[];

  constructor(readonly all: AnyProjection<Event>[]) {
    this.separate = all.filter((projection) => 'apply' in projection);
    this.inline = all.filter((projection) => 'steps' in projection);
  }

  needTransaction(events: Event[]): boolean {
    return this.separate.some((projection) => wantedBy(projection, events).length > 0);
  }

  /** What the inline ones add to a `with` clause. */
  stepsFor(events: Uncommitted<Event>[]): RawBuilder<unknown> {
    const steps = this.inline.flatMap((projection) => {
      const wanted = wantedBy(projection, events);
      return wanted.length > 0 ? sql`, ${projection.steps(wanted)}` : [];
    });
    return sql.join(steps, sql``);
  }

  /** Applies the others, once the events have been written. */
  async apply(tx: Database, events: StoredEvent<Event>[]): Promise<void> {
    for (const projection of this.separate) {
      const wanted = wantedBy(projection, events);
      if (wanted.length > 0) await projection.apply(tx, wanted);
    }
  }

  /** Applies both kinds to events that are in the log already. */
  async applyAgain(tx: Database, events: StoredEvent<Event>[]): Promise<void> {
    await sql`
      with input as (
        select * from unnest(
          ${events.map(({ id }) => id)}::uuid[], ${events.map(({ time }) => time)}::timestamptz[]
        ) as given (id, time)
      ) ${this.stepsFor(events)} select`.execute(tx);
    await this.apply(tx, events);
  }
}

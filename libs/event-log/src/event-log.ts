import { batched } from '@handfast/batch';
import { type EventDefinitions, EVENTS_OF, type LogName } from '@handfast/contracts';
import { hasCode } from '@handfast/errors';
import { type Database, isOutage, limitLockWaits } from './database.ts';
import type { AnyEvent, NewEvent, StoredEvent } from './events.ts';
import { type AnyProjection, Projections, type Uncommitted } from './projections.ts';
import { LogReader } from './read.ts';
import { type Replay } from './rebuild.ts';
import { Turns } from './turns.ts';
import { type Row, rowOf, writeEvents } from './write.ts';

/** Pure rules for one kind of stream. A repeated command gives no events; `evolve` never refuses. */
export interface Decider<State, Command, Event extends AnyEvent> {
  decide: (state: State | null, command: Command) => NewEvent<Event>[];
  evolve: (state: State | null, event: StoredEvent<Event>) => State | null;
}

/** Makes a command that needs I/O, such as a signature, for the state of each attempt. */
type Prepare<State, Command> = (state: State | null) => Promise<Command>;

interface Loaded<State> {
  state: State | null;
  version: number;
}

interface ExecuteOptions<State> {
  actor?: string | null;
  tx?: Database;
  known?: Loaded<State>;
}

const MAX_COMMIT_LENGTH = 4 * 1024 * 1024;
const MAX_ATTEMPTS = 50;
const REBUILD_PAGE_SIZE = 200;

function eventsOf<Event extends AnyEvent>(appends: Row[][]): Uncommitted<Event>[] {
  return appends
    .flat()
    .map(
      ({ event, rider }) => (rider ? { ...event, rider } : event) as unknown as Uncommitted<Event>,
    );
}

/** A service's append-only log. Appends that arrive together share one commit. */
export class EventLog<Event extends AnyEvent = AnyEvent> extends LogReader<Event> {
  private readonly projections: Projections<Event>;
  private readonly commit: (rows: Row[]) => Promise<StoredEvent<Event>[]>;

  private readonly listeners: ((events: StoredEvent<Event>[]) => void)[] = [];

  /** Commands for one stream take turns here, so that only other replicas cause conflicts. */
  private readonly turns = new Turns();

  constructor(
    db: Database,
    projections: AnyProjection<Event>[],
    /** Wakes the log's followers. Call it after committing a transaction given to `execute`. */
    readonly announce: () => void,
    name?: LogName,
    definitions: EventDefinitions = name ? EVENTS_OF[name] : {},
  ) {
    super(db, name ?? 'log', definitions);
    this.projections = new Projections(projections);
    this.commit = batched((appends: Row[][]) => this.commitTogether(appends), {
      name: `${name ?? 'log'} commit`,
      maxWeight: MAX_COMMIT_LENGTH,
      weigh: (rows) => rows.reduce((sum, { body }) => sum + (body?.length ?? 0), 0),
      // A refused value, a conflict or a projection's failure has rolled everything back.
      isItemFault: (error) => !isOutage(error),
    });
  }

  /** Throws `version_conflict` unless the stream holds exactly `expectedVersion` events. */
  async append(
    stream: string,
    expectedVersion: number,
    events: NewEvent<Event>[],
    { actor = null, tx }: { actor?: string | null; tx?: Database } = {},
  ): Promise<StoredEvent<Event>[]> {
    if (events.length === 0) return [];
    const rows = events.map((event, index) =>
      rowOf(stream, expectedVersion + index + 1, event, actor, this.definitions),
    );
    return tx ? (await this.write(tx, [rows])).flat() : this.commit(rows);
  }

  /** Hears of what this replica commits, but for what is appended in a caller's transaction. */
  onCommit(listener: (events: StoredEvent<Event>[]) => void): void {
    this.listeners.push(listener);
  }

  /** Starts several streams, or goes on from their `version`, in one statement of a transaction. */
  async begin(
    tx: Database,
    streams: { stream: string; version?: number; events: NewEvent<Event>[] }[],
    actor: string | null = null,
  ): Promise<void> {
    const appends = streams.map(({ stream, version = 0, events }) =>
      events.map((event, index) =>
        rowOf(stream, version + index + 1, event, actor, this.definitions),
      ),
    );
    if (appends.length > 0) await this.write(tx, appends);
  }

  async load<State>(
    stream: string,
    { evolve }: Pick<Decider<State, never, Event>, 'evolve'>,
  ): Promise<State | null> {
    return (await this.fold(stream, evolve)).state;
  }

  /**
   * Reads, decides and appends, and does so again if another writer got in between. A caller that
   * has the stream in memory saves the first read by giving it as `known`.
   */
  execute<State, Command>(
    stream: string,
    decider: Decider<State, Command, Event>,
    command: Command | Prepare<State, Command>,
    options: ExecuteOptions<State> = {},
  ): Promise<State> {
    const run = (): Promise<State> => this.decideAndAppend(stream, decider, command, options);
    // A transaction must not queue behind a command that may be waiting for its locks.
    return options.tx ? run() : this.turns.take(stream, run);
  }

  /** Makes the projections again. One that keeps no table acts on the world, and is left out. */
  replay(): Replay {
    const projections = new Projections(
      this.projections.all.filter(({ tables }) => tables.length > 0),
    );
    let after = 0;
    return {
      tables: projections.all.flatMap(({ tables }) => tables),
      lock: 'log_head',
      advance: async (tx) => {
        for (const head = await this.head(tx); after < head;) {
          const events = await this.following(after, REBUILD_PAGE_SIZE, tx);
          await projections.applyAgain(tx, events);
          after = events.at(-1)?.position ?? head;
        }
      },
      async carryOver(tx, schema) {
        for (const projection of projections.all) await projection.carryOver?.(tx, schema);
      },
    };
  }

  private async decideAndAppend<State, Command>(
    stream: string,
    { decide, evolve }: Decider<State, Command, Event>,
    command: Command | Prepare<State, Command>,
    options: ExecuteOptions<State>,
  ): Promise<State> {
    for (let attempt = 1; ; attempt += 1) {
      const { state, version } =
        (attempt === 1 && options.known) || (await this.fold(stream, evolve, options.tx));
      const ready = command instanceof Function ? await command(state) : command;
      try {
        const added = await this.append(stream, version, decide(state, ready), options);
        const after = added.reduce(evolve, state);
        if (after === null) throw new TypeError(`A command left ${stream} without a state.`);
        return after;
      } catch (error) {
        // A conflict aborts the caller's transaction, so then it is the caller who tries again.
        if (!hasCode(error, 'version_conflict') || options.tx || attempt === MAX_ATTEMPTS)
          throw error;
      }
    }
  }

  private async fold<State>(
    stream: string,
    evolve: Decider<State, never, Event>['evolve'],
    tx?: Database,
  ): Promise<Loaded<State>> {
    const history = await this.read(stream, tx);
    return { state: history.reduce<State | null>(evolve, null), version: history.length };
  }

  private async commitTogether(appends: Row[][]): Promise<StoredEvent<Event>[][]> {
    // A single statement is atomic by itself.
    const stored = this.projections.needTransaction(eventsOf<Event>(appends))
      ? await this.db.transaction().execute((tx) => this.write(tx, appends))
      : await this.write(this.db, appends);
    this.announce();
    for (const listener of this.listeners) listener(stored.flat());
    return stored;
  }

  private async write(db: Database, appends: Row[][]): Promise<StoredEvent<Event>[][]> {
    if (db.isTransaction) await limitLockWaits(db);
    const steps = this.projections.stepsFor(eventsOf<Event>(appends));
    const stored = (await writeEvents(db, appends, steps)) as StoredEvent<Event>[][];
    await this.projections.apply(db, stored.flat());
    return stored;
  }
}

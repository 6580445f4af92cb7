import type { Database } from '@handfast/event-log';
import { type RawBuilder, sql } from 'kysely';

export interface Owed {
  /** Failures in a row. */
  attempts: number;
}

/** A service's own table, with the columns `attempts` and `due_at` beside any others. */
export interface OutboxTable<Row> {
  table: string;
  key: [keyof Row & string, ...(keyof Row & string)[]];
  /** Selects the rows that may be sent once they are due, each with a `lane`: whom it is for. */
  ready: RawBuilder<unknown>;
  /** The most that one replica sends at once. */
  limit: number;
  /** A lane is given up to this many at a time, and no more while it has this many under way. */
  perLane: number;
  /** How long the items of a replica that has died must wait. */
  leaseMs: number;
}

const later = (ms: number) => sql`now() + ${ms} * interval '1 millisecond'`;

/**
 * A row that this replica has leased, by moving its `due_at`. Each write requires the `due_at` that
 * the last one left, so it does nothing once another replica has the row, or it is owed afresh.
 */
export class Claim<Row extends Owed> {
  private noted = {};
  private writing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly db: Database,
    private readonly of: OutboxTable<Row>,
    readonly row: Row,
    readonly id: string,
    readonly lane: string,
    /** `due_at` as text, since a `Date` would lose its microseconds. */
    private lease: string | undefined,
  ) {}

  /** Changes the row, with the next write. */
  note(changes: Partial<Row> | Owed): void {
    Object.assign(this.row, changes);
    Object.assign(this.noted, changes);
  }

  /** Gives the row as it now stands, unless the lease is lost. */
  renew(): Promise<Row | undefined> {
    return this.write(this.update(this.of.leaseMs), { isLast: false });
  }

  /** Keeps the lease for as long as `work` takes. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    const timer = setInterval(() => void this.renew().catch(() => {}), this.of.leaseMs / 3).unref();
    try {
      return await work();
    } finally {
      clearInterval(timer);
    }
  }

  async release(dueInMs: number): Promise<void> {
    await this.write(this.update(dueInMs), { isLast: true });
  }

  async remove(): Promise<void> {
    await this.write(sql`delete from ${sql.id(this.of.table)}`, { isLast: true });
  }

  private update(dueInMs: number): RawBuilder<unknown> {
    const changes = Object.entries({ ...this.noted, due_at: later(dueInMs) });
    const columns = changes.map(([column, value]) => sql`${sql.id(column)} = ${value}`);
    return sql`update ${sql.id(this.of.table)} set ${sql.join(columns)}`;
  }

  private write(statement: RawBuilder<unknown>, { isLast }: { isLast: boolean }) {
    const key = this.of.key.map((column) => sql`${sql.id(column)} = ${this.row[column]}`);
    const written = this.writing.then(async () => {
      if (!this.lease) return undefined;
      const { rows } = await sql<Row & { lease: string }>`
        ${statement} where ${sql.join(key, sql` and `)} and due_at = ${this.lease}::timestamptz
        returning *, due_at::text as lease`.execute(this.db);
      this.lease = isLast ? undefined : rows[0]?.lease;
      return rows[0];
    });
    this.writing = written.catch(() => {});
    return written;
  }
}

interface Choice {
  /** Values of the first key column. */
  among: string[] | undefined;
  held: { id: string }[];
  busyLanes: string[];
}

/** Whether anything is owed, now or later. It costs far less than `takeDue`. */
export async function owesAny(db: Database, { table }: { table: string }): Promise<boolean> {
  return (await sql`select from ${sql.id(table)} limit 1`.execute(db)).rows.length > 0;
}

/** Leases what is due, taking from the lanes in turn. */
export async function takeDue<Row extends Owed>(
  db: Database,
  of: OutboxTable<Row>,
  { among, held, busyLanes }: Choice,
): Promise<Claim<Row>[]> {
  const table = sql.id(of.table);
  const keyIn = (name: string) => sql.join(of.key.map((column) => sql.id(name, column)));
  const { rows } = await sql<Row & Record<'claim' | 'lane' | 'lease', string>>`
    with due as (
      select ${keyIn('ready')}, lane, claim,
        row_number() over (partition by lane order by due_at) as turn
      from (${of.ready}) as ready, concat_ws(' ', ${keyIn('ready')}) as claim
      where due_at <= now() and lane <> all(${busyLanes}::text[])
        and claim <> all(${held.map(({ id }) => id)}::text[])
        ${among ? sql`and ${sql.id(of.key[0])} = any(${among})` : sql``}
    ), chosen as (
      select due.* from due join ${table} as owed on (${keyIn('owed')}) = (${keyIn('due')})
      where turn <= ${of.perLane} and due_at <= now()
      order by turn, attempts limit ${of.limit - held.length} for update of owed skip locked
    )
    update ${table} as owed set due_at = ${later(of.leaseMs)}
    from chosen where (${keyIn('owed')}) = (${keyIn('chosen')})
    returning owed.*, claim, chosen.lane, due_at::text as lease`.execute(db);
  return rows.map((row) => new Claim<Row>(db, of, row, row.claim, row.lane, row.lease));
}

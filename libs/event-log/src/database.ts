import { Kysely, type LogEvent, PostgresDialect, type RawBuilder, sql } from 'kysely';
import pg from 'pg';
import { Pool } from './pool.ts';
import { transportOf } from './ssl-modes.ts';
import { PREPARED } from './statements.ts';

// oxlint-disable-next-line typescript/no-explicit-any -- Kysely's way to accept any schema
export type AnyTables = any;
export type Database<Tables = AnyTables> = Kysely<Tables>;

const STATEMENT_TIMEOUT_MS = 15_000;
/** A frozen replica holds its locks, among them a log's counter row, for no longer than this. */
const IDLE_IN_TRANSACTION_TIMEOUT_MS = 5_000;

const COUNTER_WAIT_MS = IDLE_IN_TRANSACTION_TIMEOUT_MS - 1_000;
const limited = new WeakSet<Database>();

/**
 * For a transaction that is about to queue for the counter row. A frozen replica's other
 * transactions would otherwise get the row in turn, and each hold it for the whole idle timeout.
 */
export async function limitLockWaits(tx: Database): Promise<void> {
  if (limited.has(tx)) return;
  await sql`set local lock_timeout = ${sql.lit(COUNTER_WAIT_MS)}`.execute(tx);
  limited.add(tx);
}

/**
 * Takes advisory locks, in the order given, until the transaction ends. It gives up sooner than a
 * holder that is stuck at the counter row does, or a frozen replica could inherit them from that.
 */
export async function lockInTurn(tx: Database, keys: RawBuilder<unknown>): Promise<void> {
  const limitTo = (ms: number): RawBuilder<unknown> =>
    sql`set_config('lock_timeout', ${sql.lit(`${ms}`)}, true)`;
  // The count is over all the locks, so they are held by the time that the second limit is set.
  await sql`${PREPARED}
    select count(pg_advisory_xact_lock(key)), ${limitTo(COUNTER_WAIT_MS)}
    from ${limitTo(COUNTER_WAIT_MS - 1_000)}, unnest(${keys}) as key`.execute(tx);
  limited.add(tx);
}

const types = new pg.TypeOverrides();
// Positions are bigint in Postgres, and stay far below 2^53.
types.setTypeParser(pg.types.builtins.INT8, Number);

/** pg reports a lost connection as a plain Error, so only where it was thrown tells it from a bug. */
const connectionFailures = new WeakSet<object>();

function failedToConnect(error: Error): never {
  connectionFailures.add(error);
  throw error;
}

function noteLostConnection(event: LogEvent): void {
  if (event.level === 'error' && event.error instanceof Error && event.error.constructor === Error)
    connectionFailures.add(event.error);
}

/**
 * A statement that was prepared while its table was small keeps its plan, and would go on scanning
 * the table until that is next analysed (`statements.int.test.ts`). Setting this around each such
 * statement would cost every call a round trip. A scan that cannot be avoided then looks so costly
 * that it would be compiled, hence no JIT.
 */
const PLANNING = { enable_seqscan: 'off', jit: 'off' };

/** A pool that sees one service's schema and no other. Migrations are `unhurried`. */
export function openDatabase<Tables>(
  url: string,
  schema: string,
  { unhurried = false } = {},
): Database<Tables> {
  const { url: connectionString, fallbackUrl } = transportOf(url, process.env);
  const pool = new Pool({
    fallbackUrl,
    config: { connectionString, application_name: `handfast-${schema}`, types },
    settings: {
      search_path: schema,
      ...(!unhurried && PLANNING),
      statement_timeout: unhurried ? 0 : STATEMENT_TIMEOUT_MS,
      idle_in_transaction_session_timeout: IDLE_IN_TRANSACTION_TIMEOUT_MS,
    },
    patienceMs: unhurried ? Infinity : STATEMENT_TIMEOUT_MS,
  });
  return new Kysely<Tables>({
    log: noteLostConnection,
    dialect: new PostgresDialect({
      pool: { connect: () => pool.connect().catch(failedToConnect), end: () => pool.end() },
    }),
  });
}

/** Commits a write that changes no value, to a row that every schema has and nothing waits for. */
export async function assertWritable(db: Database): Promise<void> {
  await sql`update kysely_migration_lock set is_locked = is_locked`.execute(db);
}

function sqlStateOf(error: unknown): string | undefined {
  return error instanceof pg.DatabaseError ? error.code : undefined;
}

export function isUniqueViolation(error: unknown, constraint: string): boolean {
  return sqlStateOf(error) === '23505' && (error as pg.DatabaseError).constraint === constraint;
}

export function isLockTimeout(error: unknown): boolean {
  return sqlStateOf(error) === '55P03';
}

export function isForbidden(error: unknown): boolean {
  return sqlStateOf(error) === '42501';
}

/** Whether trying again later may work: Postgres is away, full, read-only or short of time. */
export function isOutage(error: unknown): boolean {
  if (error instanceof Error && connectionFailures.has(error)) return true;
  // Of classes 25 and 55, the rest are faults of ours, such as a query in a failed transaction.
  return /^(08|25006|25P03|40|53|55P03|57|58)/.test(sqlStateOf(error) ?? '');
}

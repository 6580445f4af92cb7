import { CompiledQuery, Kysely, type LogEvent, PostgresDialect, sql } from 'kysely';
import pg from 'pg';
import { prepareMarkedStatements } from './statements.ts';

// oxlint-disable-next-line typescript/no-explicit-any -- Kysely's way to accept any schema
export type AnyTables = any;
export type Database<Tables = AnyTables> = Kysely<Tables>;

const POOL_SIZE = 8;
const STATEMENT_TIMEOUT_MS = 15_000;
/** A frozen replica holds its locks, among them a log's counter row, for no longer than this. */
const IDLE_IN_TRANSACTION_TIMEOUT_MS = 5_000;

/**
 * For a transaction that is about to queue for the counter row. A frozen replica's other
 * transactions would otherwise get the row in turn, and each hold it for the whole idle timeout.
 */
export async function limitLockWaits(tx: Database): Promise<void> {
  await sql`set local lock_timeout = ${sql.lit(IDLE_IN_TRANSACTION_TIMEOUT_MS - 1_000)}`.execute(
    tx,
  );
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

/** A pool that sees one service's schema and no other. Migrations are `unhurried`. */
export function openDatabase<Tables>(
  url: string,
  schema: string,
  { unhurried = false } = {},
): Database<Tables> {
  const timeout = unhurried ? 0 : STATEMENT_TIMEOUT_MS;
  const pool = new pg.Pool({
    connectionString: url,
    application_name: `handfast-${schema}`,
    max: POOL_SIZE,
    connectionTimeoutMillis: 5_000,
    // A new connection has to sign in, and to plan its statements again.
    idleTimeoutMillis: 300_000,
    query_timeout: timeout * 2,
    keepAlive: true,
    types,
  });
  // A broken connection also fails the query that uses it, which is where it is reported.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  pool.on('connect', prepareMarkedStatements);
  // A statement prepared while its table was small must not go on scanning it once it has grown.
  const settings = CompiledQuery.raw(
    `select set_config('search_path', $1, false),
            set_config('enable_seqscan', 'off', false),
            set_config('jit', 'off', false),
            set_config('statement_timeout', $2, false),
            set_config('idle_in_transaction_session_timeout', $3, false)`,
    [schema, `${timeout}`, `${IDLE_IN_TRANSACTION_TIMEOUT_MS}`],
  );
  return new Kysely<Tables>({
    log: noteLostConnection,
    dialect: new PostgresDialect({
      pool: { connect: () => pool.connect().catch(failedToConnect), end: () => pool.end() },
      async onCreateConnection(connection) {
        await connection.executeQuery(settings).catch(failedToConnect);
      },
    }),
  });
}

function sqlStateOf(error: unknown): string | undefined {
  return error instanceof pg.DatabaseError ? error.code : undefined;
}

export function isUniqueViolation(error: unknown, constraint: string): boolean {
  return sqlStateOf(error) === '23505' && (error as pg.DatabaseError).constraint === constraint;
}

export function isForbidden(error: unknown): boolean {
  return sqlStateOf(error) === '42501';
}

/** SQLSTATE classes 22, 23 and 54: Postgres refused a value, and rolled the transaction back. */
export function isDataError(error: unknown): boolean {
  return /^(22|23|54)/.test(sqlStateOf(error) ?? '');
}

/** Whether trying again later may work: Postgres is away, full, read-only or short of time. */
export function isOutage(error: unknown): boolean {
  if (error instanceof Error && connectionFailures.has(error)) return true;
  // Of classes 25 and 55, the rest are faults of ours, such as a query in a failed transaction.
  return /^(08|25006|25P03|40|53|55P03|57|58)/.test(sqlStateOf(error) ?? '');
}

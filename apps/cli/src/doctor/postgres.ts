import { isLoopback } from '@handfast/arp';
import {
  assertWritable,
  type Database,
  openDatabase,
  pendingMigrations,
  transportOf,
} from '@handfast/event-log';
import { cannotUse, type Service } from '@handfast/service';
import { sql } from 'kysely';
import type { Reporter } from './findings.ts';

const OLDEST_MAJOR = 15;
/** One more replica's pool. */
const SPARE_CONNECTIONS = 8;

interface Facts {
  major: number;
  encoding: string;
  isReadOnly: boolean;
  isDurable: boolean;
  hasTls: boolean;
  spare: number;
}

const FACTS = sql<Facts>`select
  current_setting('server_version_num')::int / 10000 as major,
  current_setting('server_encoding') as encoding,
  current_setting('transaction_read_only') = 'on' as "isReadOnly",
  'off' not in (current_setting('fsync'), current_setting('synchronous_commit')) as "isDurable",
  (select ssl from pg_stat_ssl where pid = pg_backend_pid()) as "hasTls",
  current_setting('max_connections')::int - (select sum(numbackends) from pg_stat_database) as spare`;

export async function withSchema<Result>(
  url: string,
  schema: string,
  work: (db: Database) => Promise<Result>,
): Promise<Result> {
  const db = openDatabase(url, schema);
  return work(db)
    .catch(cannotUse('Postgres', 'DATABASE_URL'))
    .finally(() => db.destroy());
}

export async function checkServer(url: string, report: Reporter): Promise<void> {
  const { rows } = await withSchema(url, 'doctor', (db) => FACTS.execute(db));
  const { major, encoding, isReadOnly, isDurable, hasTls, spare } = rows[0] as Facts;
  report.pass(`Postgres ${major} answers${hasTls ? ' over TLS' : ''}.`);
  if (major < OLDEST_MAJOR) report.fail(`Postgres ${OLDEST_MAJOR} or later is needed.`);
  if (encoding !== 'UTF8') report.fail(`The database's encoding is ${encoding}, not UTF8.`);
  if (isReadOnly) report.fail('The database is read-only. DATABASE_URL must name the primary.');
  if (!isDurable) {
    report.warn('fsync or synchronous_commit is off, so a crash can lose acknowledged tasks.');
  }
  if (spare < SPARE_CONNECTIONS) report.warn(`Only ${spare} of max_connections are free.`);
  // A URL with no host names a Unix socket.
  const hostname = URL.parse(url)?.hostname;
  if (!hostname || isLoopback({ hostname })) return;
  const remedy = 'Add sslmode=verify-full to DATABASE_URL.';
  const { fallbackUrl, warning } = transportOf(url, process.env);
  if (!hasTls) report.warn(`The connection has no TLS. ${remedy}`);
  else if (fallbackUrl && !warning)
    report.warn(`The server's certificate is not checked. ${remedy}`);
}

export function checkSchema(
  url: string,
  { name, migrations = {} }: Service,
  report: Reporter,
): Promise<void> {
  return withSchema(url, name, async (db) => {
    const { rows } = await sql`
      select from pg_namespace
      where nspname = ${name} and not has_schema_privilege(oid, 'usage')`.execute(db);
    if (rows.length > 0) return report.fail(`This role may not use the ${name} schema.`);
    const pending = await pendingMigrations(db, name, migrations);
    if (pending.length > 0) {
      return report.warn(`The ${name} schema is not up to date. Run \`handfast migrate\`.`);
    }
    await assertWritable(db);
    report.pass(`The ${name} schema is up to date.`);
  });
}

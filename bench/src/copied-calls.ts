import type { Gateway } from './targets/gateway.ts';

// Copy number $1 lies below position zero, where no follower reads, and its ids are of an earlier
// time. So the tables and their indexes grow as they would with real calls. The tree does not.
const below = (column: string): string => `${column} - $1::int * 1000000000::bigint`;
const earlier = (column: string, at = 1): string =>
  `overlay(${column}::text placing lpad(to_hex($1::int), 4, '0') from ${at})`;

const logCopiesOf = (schema: string, stream: string): string[] => [
  `insert into ${schema}.events
    select ${below('position')}, ${earlier('id')}::uuid, ${earlier('stream', stream.length + 1)},
      version, type, schema_version, time, actor, data, content_digest
    from ${schema}.events where position > 0 and stream like '${stream}%'`,
  `insert into ${schema}.contents
    select ${below('position')}, salt, body from ${schema}.contents where position > 0`,
];

const COPIES = [
  ...logCopiesOf('tasks', 'task:'),
  ...logCopiesOf('policy', 'decision:'),
  `insert into tasks.tasks (id, connection_id, callee, context_digest, version, state, updated_at)
    select ${earlier('id')}::uuid, connection_id, callee, context_digest, version, state,
      updated_at - $1::int * interval '1 hour'
    from tasks.tasks where id > '0100-0000-0000-0000-0000-0000-0000-0000'`,
  `insert into ledger.records
    select ${below('index')}, ${earlier('id')}::uuid, time, chain, ${below('seq')},
      ${earlier('task')}::uuid, facets, bytes
    from ledger.records where index >= 0`,
];

/** Stores every call so far that many more times: its task, decision, content and records. */
export async function copyCalls(gateway: Gateway, times: number): Promise<void> {
  for (let copy = 1; copy <= times; copy += 1) {
    console.error(`Copying the calls, ${copy} of ${times}`);
    for (const statement of COPIES) await gateway.sql(statement, [copy]);
  }
  await gateway.sql('vacuum analyze', []);
  await gateway.sql('checkpoint', []);
}

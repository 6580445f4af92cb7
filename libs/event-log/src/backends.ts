import pg from 'pg';

/** Names a server process. Process ids are used again, and on other servers, so it has its start. */
const BACKEND = `pid || ' ' || extract(epoch from backend_start)`;

async function selectFromActivity(
  client: pg.Client,
  what: string,
  where: string,
): Promise<string[]> {
  // A role that the session has been set to may not see its own user's processes.
  const results: unknown = await client.query(
    `set local role none; select ${what} as value from pg_stat_activity where ${where}`,
  );
  const [, { rows }] = results as [unknown, pg.QueryResult<{ value: string }>];
  return rows.map(({ value }) => value);
}

export async function ownBackend(client: pg.Client): Promise<string> {
  return (await selectFromActivity(client, BACKEND, 'pid = pg_backend_pid()')).join();
}

/** Those that are not waiting for their client to send or to read. */
export function workingBackends(client: pg.Client): Promise<string[]> {
  return selectFromActivity(client, BACKEND, `wait_event_type is distinct from 'Client'`);
}

export async function endBackends(client: pg.Client, backends: string[]): Promise<void> {
  const list = `array[${backends.map(pg.escapeLiteral).join()}]::text[]`;
  await selectFromActivity(client, 'pg_terminate_backend(pid)', `${BACKEND} = any(${list})`);
}

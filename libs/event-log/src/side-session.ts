import pg from 'pg';

/** For connecting, and for the small statements by which a connection is set up or looked into. */
export const PROMPT_MS = 5_000;

/** Ends a connection without waiting for the server, which may never answer. */
export function hangUp(client: pg.Client): void {
  client.connection.stream.destroy();
}

/** Gives up on `work`, by ending its connection, unless it is prompt. */
export async function promptly<Result>(
  client: pg.Client,
  work: () => Promise<Result>,
): Promise<Result> {
  const timer = setTimeout(hangUp, PROMPT_MS, client);
  return work().finally(() => clearTimeout(timer));
}

/** Runs `work` on a new connection, outside any pool. */
export async function inSideSession<Result>(
  config: pg.ClientConfig,
  work: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  const client = new pg.Client(config).on('error', () => {});
  await client.connect();
  try {
    return await promptly(client, () => work(client));
  } finally {
    void promptly(client, () => client.end());
  }
}

import { randomUUID } from 'node:crypto';
import type pg from 'pg';
import { inSideSession } from './side-session.ts';

/** On a busy pooler a client can get its last backend again by chance, but not this often. */
const ROUNDS = 10;

const MARK = 'handfast.session';

async function mark(client: pg.Client): Promise<() => Promise<boolean>> {
  const own = randomUUID();
  await client.query(`set ${MARK} = '${own}'`);
  return async () => {
    const { rows } = await client.query(`select current_setting('${MARK}', true) as mark`);
    return rows[0]?.mark === own;
  };
}

/**
 * Throws unless what a connection sets stays with that connection. It takes two to tell: an idle
 * pooler hands back the same backend each time, so one client alone finds its settings in place.
 */
export async function assertOwnSession(client: pg.Client, config: pg.ClientConfig): Promise<void> {
  // A pooler has to make up the process id that it gives a client for cancelling queries.
  const { rows } = await client.query('select pg_backend_pid() as pid');
  if (rows[0]?.pid === (client as { processID?: number }).processID) return;

  await inSideSession(config, async (other) => {
    const [first, second] = [await mark(client), await mark(other)];
    for (let round = 0; round < ROUNDS; round += 1) {
      // Twice in a row, for a pooler that gives out its backends in turn.
      if ((await first()) && (await first()) && (await second())) continue;
      throw new Error(
        'it is a pooler in transaction or statement mode, such as PgBouncer, whose clients share ' +
          "sessions. Give Postgres's own address, or a pool with pool_mode = session",
      );
    }
  });
}

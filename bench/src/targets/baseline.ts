import { startPostgres } from '@handfast/local-servers';
import pg from 'pg';
import type { Sandbox } from '../sandbox.ts';
import { inCheckout, startServer, type Target } from './target.ts';

/** Its Postgres is started as Handfast's is, so the two have the same settings. */
export async function startBaseline(sandbox: Sandbox, agentUrl: string): Promise<Target> {
  const postgres = await startPostgres(await sandbox.folder(), { report: console.error });
  sandbox.defer(() => postgres.stop());
  const env = { DATABASE_URL: postgres.url, AGENT_URL: agentUrl };
  await sandbox.run([inCheckout('node_modules/.bin/a2a-db'), 'upgrade', '--store', 'tasks'], env);
  const database = new pg.Client(postgres.url);
  await database.connect();
  sandbox.defer(() => database.end());
  return {
    name: 'baseline',
    url: await startServer(sandbox, 'sdk-server', env),
    // Until its table has been analysed it slows with every task, which would flatter Handfast.
    tune: () => database.query('analyze'),
  };
}

// Work that is under way has deadlines, and names other hosts in sealed and signed bytes. So it is
// written and opened on a stage that is the same in any year and on any machine.
import pg from 'pg';
import { ROOT } from '../../support/command.ts';

export const STAGE = `${ROOT}/tests/stored-data/under-way/stage.cjs`;

/** Long ago, so that code which reads a clock that is not set back fails at once. */
export const OPENING_TIME = '2024-01-01T00:00:00.000Z';

/** SQL's `current_timestamp` is no function, and cannot be set back. */
const SQL_CLOCKS = ['now', 'clock_timestamp', 'statement_timestamp', 'transaction_timestamp'];

/** Nothing is sent to these ports, which are below any that a listener is given. */
export const NEIGHBOURS = 'http://127.0.0.1:1001';
export const PARTNER = 'http://127.0.0.1:1002';

export type Stage = ReturnType<typeof stageOf>;

/** On it, it is now `time`, and the two addresses lead to these listeners. */
export function stageOf(time: string, listeners: Record<'neighbours' | 'partner', string>) {
  const aheadMs = Date.parse(time) - Date.now();
  const portOf = (url: string) => new URL(url).port;
  const ports = {
    [portOf(NEIGHBOURS)]: portOf(listeners.neighbours),
    [portOf(PARTNER)]: portOf(listeners.partner),
  };
  return {
    env: {
      NODE_OPTIONS: `--require ${JSON.stringify(STAGE)}`,
      TEST_STAGE: JSON.stringify({ aheadMs, ports }),
    },

    /** For a database that has no tables yet, since a column's default keeps its function. */
    async setClockOf(databaseUrl: string) {
      const client = new pg.Client(databaseUrl);
      await client.connect();
      for (const clock of SQL_CLOCKS) {
        await client.query(`
          alter function pg_catalog.${clock}() rename to real_${clock};
          create function pg_catalog.${clock}() returns timestamptz language sql
            ${clock === 'clock_timestamp' ? 'volatile' : 'stable'}
            return real_${clock}() + interval '${aheadMs / 1000} seconds'`);
      }
      await client.end();
    },
  };
}

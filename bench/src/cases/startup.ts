import { freePort } from '@handfast/local-servers';
import type { BenchCase } from '../case.ts';
import { millisecondsOf, repeat } from '../repeat.ts';
import { spreadOf } from '../statistics.ts';
import { linesOf } from '../table.ts';
import { BIN } from '../targets/gateway.ts';

/** From the start of the process until `up` is ready on existing data, or help has been printed. */
export const startup: BenchCase = async (sandbox, { quick }) => {
  const [data, port, adminPort] = [await sandbox.folder(), await freePort(), await freePort()];
  const server = {
    name: 'handfast up',
    command: [BIN, 'up', '--data', data, '--port', `${port}`, '--admin-port', `${adminPort}`],
    readyUrl: `http://127.0.0.1:${adminPort}/readyz`,
  };
  async function up(): Promise<number> {
    const started = performance.now();
    const stop = await sandbox.serve(server);
    const ms = performance.now() - started;
    await stop();
    return ms;
  }
  const help = (): Promise<number> => millisecondsOf(() => sandbox.run([BIN, '--help']));

  const results = [];
  for (const [command, time] of Object.entries({ up, help })) {
    const [, ...warm] = await repeat([0, quick ? 4 : 10], time, 1);
    results.push({ command, ...spreadOf(warm) });
  }
  return {
    report: { milliseconds: results },
    table: ['In milliseconds:', ...linesOf(results)].join('\n'),
  };
};

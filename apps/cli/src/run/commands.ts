import { migrate, serve, SERVICE_NAMES, type ServiceName, servicesNamed } from '@handfast/host';
import { Argument, type Command, InvalidArgumentError } from 'commander';
import { printWarnings } from '../agents/warnings.ts';
import { printResult } from '../output/print.ts';
import { examples } from '../usage.ts';
import type { UpOptions } from './up.ts';

function port(text: string): number {
  if (/^\s*\d+\s*$/.test(text) && Number(text) >= 1 && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('A port is a whole number from 1 to 65535.');
}

export function addRunCommands(program: Command): void {
  program
    .command('up')
    .description('run Postgres, NATS and all services on this machine')
    .option('--data <dir>', 'where to keep the data (default: HANDFAST_DATA, or your data folder)')
    .option('--port <port>', 'the public port (default: as last time, or 8080)', port)
    .option('--admin-port <port>', 'the admin port (default: as last time, or 8081)', port)
    .option('--demo', 'also set up sample teams and an agreement, and make three calls')
    .addHelpText('after', examples('up --data ./trial --port 9080 --admin-port 9081'))
    .action(async (options: UpOptions) => (await import('./up.ts')).up(options));

  program
    .command('serve')
    .description('run services on your own Postgres and NATS, set up by the environment')
    .addArgument(new Argument('<service...>').choices([...SERVICE_NAMES, 'all']))
    .addHelpText('after', examples('serve all', 'serve policy tasks'))
    .action((names: (ServiceName | 'all')[]) => serve(servicesNamed(names)));

  program
    .command('init')
    .description('write fresh secrets and settings for `serve` as an env file')
    .requiredOption('--out <file>', 'the file to make')
    .addHelpText('after', examples('init --out handfast.env'))
    .action(async ({ out }: { out: string }, command) => {
      await (await import('./init.ts')).init(out);
      await printResult(command, { file: out }, () => [
        `Wrote ${out}. Set DATABASE_URL, NATS_URL and HANDFAST_PUBLIC_URL in it.`,
      ]);
    });

  program
    .command('migrate')
    .description('prepare the database at DATABASE_URL')
    .addHelpText('after', examples('migrate'))
    .action(async (_options, command) => {
      const warnings = (await import('@handfast/service')).warningsOf(process.env);
      await printWarnings(command, warnings);
      await migrate();
      await printResult(command, { ready: true, warnings }, () => ['The database is ready.']);
    });
}

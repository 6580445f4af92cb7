import { type Command, InvalidArgumentError } from 'commander';
import { printWarnings } from '../agents/warnings.ts';
import { printResult } from '../output/print.ts';
import { examples } from '../usage.ts';
import type { ProvisionOptions } from './provision.ts';

function serverUrls(schemes: string[], example: string): (text: string) => string {
  return (text) => {
    const urls = text.split(',').map((url) => URL.parse(url.trim()));
    if (urls.every((url) => url?.host && !url.username && schemes.includes(url.protocol))) {
      return urls.join(',');
    }
    throw new InvalidArgumentError(`Give a URL with no user or password, such as ${example}.`);
  };
}

const POSTGRES = 'postgres://postgres:5432/handfast';
const NATS = 'nats://nats:4222';

export function addProvisionCommand(program: Command): void {
  program
    .command('provision')
    .description('write each service its own secrets, Postgres role and NATS user')
    .requiredOption('--out <dir>', 'the folder to fill; secrets that are there are kept')
    .option(
      '--postgres <url>',
      'the database, as the services reach it (default: as last time)',
      serverUrls(['postgres:', 'postgresql:'], POSTGRES),
    )
    .option(
      '--nats <urls>',
      'NATS, as the services reach it (default: as last time)',
      serverUrls(['nats:', 'tls:'], NATS),
    )
    .addHelpText(
      'after',
      examples(
        `provision --out secrets --postgres ${POSTGRES} --nats ${NATS}`,
        'provision --out secrets',
      ),
    )
    .action(async (options: ProvisionOptions, command: Command) => {
      const { files, warnings } = await (await import('./provision.ts')).provision(options);
      await printWarnings(command, warnings);
      await printResult(command, { folder: options.out, files, warnings }, () => [
        `Wrote ${files.length} files in ${options.out}. Back the folder up: it holds the master key.`,
        'On servers of your own, run postgres-roles.sql and include nats-users.conf.',
      ]);
    });
}

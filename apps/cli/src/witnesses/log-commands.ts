import type { WatchedLog } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { Command } from 'commander';
import { call } from '../admin/client.ts';
import { describePage } from '../admin/paging.ts';
import { printJson, printResult } from '../output/print.ts';
import { formatTime } from '../output/text.ts';
import { examples } from '../usage.ts';

const LOG_KEY = "the log's key, as `audit key` prints it, or a file that holds it";

function remarksOn({ problem, newOrigin, previousKey, key }: WatchedLog): string {
  const remarks = [
    problem,
    newOrigin && `New origin: ${newOrigin}`,
    previousKey && `New key: ${key}`,
  ];
  return remarks.filter(Boolean).join(' ');
}

async function logs(_options: object, command: Command): Promise<void> {
  await printResult(command, await call('listWatchedLogs', {}), (page) =>
    describePage<WatchedLog>(page, {
      headers: ['ORIGIN', 'RECORDS', 'STATUS', 'HEARD', 'REMARKS'],
      row: (log) => [
        log.origin,
        `${log.size}`,
        log.status,
        log.heardAt ? formatTime(log.heardAt) : 'never',
        remarksOn(log),
      ],
      empty: 'This gateway cosigns no log. Pair with another Handfast, or watch a log.',
    }),
  );
}

async function watch(url: string, options: { key: string }, command: Command): Promise<void> {
  const { keyTextOf } = await import('../audit/files.ts');
  const log = await call('watchLog', { url, key: await keyTextOf(options.key) });
  await printResult(command, log, ({ origin }) => [
    `This gateway now cosigns ${origin}. Its operator needs the key that \`handfast witness key\` prints.`,
  ]);
}

async function printEvidence(origin: string): Promise<void> {
  const { items } = await call('listWatchedLogs', {});
  const log = items.find((item) => item.origin === origin.trim());
  if (!log) throw new HandfastError('not_found', 'No log with that origin is watched.');
  if (!log.evidence) throw new HandfastError('not_found', 'That log has raised no alarm.');
  await printJson(log.evidence);
}

export function addLogCommands(witness: Command): void {
  witness
    .command('logs')
    .description('list the logs that this gateway cosigns: consistent, silent, behind or forked')
    .addHelpText('after', examples('witness logs'))
    .action(logs);

  witness
    .command('watch')
    .description('cosign a log, or accept its new origin')
    .argument('<url>', "a gateway's public URL, or the prefix of a log's checkpoint")
    .requiredOption('--key <key>', LOG_KEY)
    .addHelpText(
      'after',
      examples('witness watch https://agents.example.org --key their-ledger.key'),
    )
    .action(watch);

  witness
    .command('unwatch')
    .description('stop cosigning a log')
    .argument('<origin>', "the log's origin")
    .addHelpText('after', examples('witness unwatch agents.example.org/ledger'))
    .action(async (origin: string, _options, command: Command) =>
      printResult(command, await call('unwatchLog', { origin }), (log) => [
        `This gateway no longer cosigns ${log.origin}.`,
      ]),
    );

  witness
    .command('evidence')
    .description('print the evidence that a log forked or fell behind, as JSON')
    .argument('<origin>', "the log's origin")
    .addHelpText('after', examples('witness evidence agents.example.org/ledger > evidence.json'))
    .action(printEvidence);

  witness
    .command('verify')
    .description('check such evidence offline')
    .argument('<file>', 'what `witness evidence` printed')
    .requiredOption('--key <key>', LOG_KEY)
    .addHelpText('after', examples('witness verify evidence.json --key their-ledger.key'))
    .action(async (path: string, { key }: { key: string }, command: Command) =>
      (await import('./verify.ts')).verifyEvidence(path, key, command),
    );
}

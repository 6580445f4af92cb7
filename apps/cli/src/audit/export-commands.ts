import { type Command, Option } from 'commander';
import { examples, parseKeyword, repeatable, UsageError } from '../usage.ts';
import type { CheckOptions } from './check.ts';
import type { ExportOptions } from './export.ts';
import { fromOption, untilOption } from './options.ts';

function formatOption(description: string): Option {
  return new Option('--format <format>', `handfast (the default), or arp ${description}`).argParser(
    (text) => {
      const format = parseKeyword(text);
      if (format === 'handfast' || format === 'arp') return format;
      throw new UsageError('The format is handfast or arp.');
    },
  );
}

function addCheck(audit: Command, name: string, description: string): Command {
  return audit
    .command(name)
    .description(description)
    .argument('<file...>', 'an export, with any archives that it goes on from')
    .option('--key <key>', 'the key from `audit key`, or a file that holds it')
    .option('--since <file>', 'an earlier checkpoint or export, which this one must extend')
    .option(
      '--witness <key>',
      'a witness that must have cosigned it: its key, or a file; repeatable',
      repeatable(String),
    );
}

export function addExportCommands(audit: Command): void {
  audit
    .command('export')
    .description('write records, with all that is needed to verify and replay them offline')
    .requiredOption('--out <file>', 'the file to write, as JSON Lines')
    .option('--connection <id>', 'only this connection, disclosing nothing of others')
    .addOption(fromOption())
    .addOption(untilOption())
    .option('--since <file>', 'an earlier checkpoint or export, for which to add a proof')
    .addOption(formatOption("for one connection's ARP audit chain"))
    .addHelpText(
      'after',
      examples(
        'audit export --out audit.jsonl',
        'audit export --out march.jsonl --from 2031-03-01 --until 2031-04-01',
        'audit export --out chain.jsonl --connection "$CONNECTION_ID" --format arp',
      ),
    )
    .action(async (options: ExportOptions, command: Command) =>
      (await import('./export.ts')).exportRecords(options, command),
    );

  addCheck(audit, 'verify', 'check offline that an export is whole and unaltered')
    .addOption(formatOption('for an ARP audit chain, which has no key'))
    .addHelpText(
      'after',
      examples(
        'audit verify audit.jsonl --key ledger.key',
        'audit verify archives/*.jsonl audit.jsonl --key ledger.key',
        'audit verify audit.jsonl --key ledger.key --since monday.checkpoint',
        'audit verify audit.jsonl --key ledger.key --witness partner.key',
      ),
    )
    .action(async (paths: string[], options: CheckOptions, command: Command) =>
      (await import('./check.ts')).verify(paths, options, command),
    );

  addCheck(
    audit,
    'reapply',
    'after a restore, repeat what a later export shows was stopped or erased',
  )
    .addHelpText('after', examples('audit reapply audit.jsonl --key ledger.key'))
    .action(async (paths: string[], options: CheckOptions, command: Command) =>
      (await import('./reapply/reapply.ts')).reapply(paths, options, command),
    );

  addCheck(audit, 'replay', 'verify an export, and decide each of its calls again, offline')
    .addHelpText('after', examples('audit replay audit.jsonl --key ledger.key'))
    .action(async (paths: string[], options: CheckOptions, command: Command) =>
      (await import('./replay.ts')).replay(paths, options, command),
    );
}

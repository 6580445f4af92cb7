import type { Archive, Page } from '@handfast/contracts';
import type { Command } from 'commander';
import { asList } from '../admin/list-command.ts';
import { describePage } from '../admin/paging.ts';
import { formatTime } from '../output/text.ts';
import { examples } from '../usage.ts';
import type { ArchiveOptions } from './archive.ts';
import { timeOption } from './options.ts';

const describeArchives = (page: Page<Archive>): string[] =>
  describePage(page, {
    headers: ['FILE', 'RECORDS', 'BEFORE', 'INPUTS', 'SHA-256'],
    row: ({ file, start, end, left, until, inputs, sha256 }) => [
      file,
      `${start} to ${end - 1}${left > 0 ? ` (${left} not yet removed)` : ''}`,
      formatTime(until),
      inputs ? 'yes' : 'no',
      sha256,
    ],
    empty: 'Nothing has been archived.',
  });

export function addArchiveCommands(audit: Command): void {
  audit
    .command('archive')
    .description('move the oldest records to a file, and remove their calls from the database')
    .addOption(timeOption('--before', 'those from before this time').makeOptionMandatory())
    .requiredOption('--out <file>', 'a new file, or that of a run which was cut off')
    .option('--with-inputs', "keep decisions' inputs in the file, so that it can be replayed")
    .addHelpText('after', examples('audit archive --before 1y --out 2031.jsonl'))
    .action(async (options: ArchiveOptions, command: Command) =>
      (await import('./archive.ts')).archiveRecords(options, command),
    );

  asList(
    audit
      .command('archives')
      .description('list the archives, newest first')
      .addHelpText('after', examples('audit archives')),
    'listArchives',
    describeArchives,
  );
}

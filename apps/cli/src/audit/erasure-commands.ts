import type { Command } from 'commander';
import { type Arguments, call } from '../admin/client.ts';
import { asList } from '../admin/list-command.ts';
import { describePage } from '../admin/paging.ts';
import { printResult } from '../output/print.ts';
import { formatTime } from '../output/text.ts';
import { examples, UsageError } from '../usage.ts';
import { countOf, timeOption } from './options.ts';

const PLACE_EXAMPLE = `audit hold place --connection "$CONNECTION_ID" --reason 'Case 2031-17'`;

async function erase(
  { yes, ...scope }: Arguments<'erase'> & { yes?: true },
  command: Command,
): Promise<void> {
  if (Object.keys(scope).length === 0)
    throw new UsageError('Say what to erase, with --task, --connection, --user or --before.');
  if (!yes) throw new UsageError('Erasure cannot be undone. To go on, add --yes.');
  await printResult(command, await call('erase', scope), ({ tasks, inputs, held }) => [
    `Erased ${countOf(tasks, 'task')} and the inputs of ${countOf(inputs, 'decision')}.`,
    ...held.map((connection) => `A legal hold spared ${connection}.`),
  ]);
}

export function addErasureCommands(audit: Command): void {
  audit
    .command('erase')
    .description("remove messages and decisions' inputs for good; the records and proofs stay")
    .option('--task <id>', 'those of one task')
    .option('--connection <id>', 'those of one connection')
    .option('--user <sub>', "those of one end user, with the user's id")
    .addOption(timeOption('--before', 'those from before this time'))
    .option('--yes', 'accept that it cannot be undone')
    .addHelpText(
      'after',
      examples('audit erase --task "$TASK_ID" --yes', 'audit erase --before 90d --yes'),
    )
    .action(erase);

  const hold = audit
    .command('hold')
    .description('keep content from being erased, on request or by retention')
    .addHelpText('after', examples(PLACE_EXAMPLE, 'audit hold list'));

  hold
    .command('place')
    .description('place a legal hold on everything, or on one connection')
    .option('--connection <id>', 'hold only this connection')
    .requiredOption('--reason <text>', 'why it is held')
    .addHelpText('after', examples(PLACE_EXAMPLE))
    .action(async (options: Arguments<'placeLegalHold'>, command: Command) =>
      printResult(command, await call('placeLegalHold', options), ({ id, connectionId }) => [
        `The legal hold ${id} covers ${connectionId ?? 'everything'}.`,
      ]),
    );

  hold
    .command('release')
    .description('release a legal hold')
    .argument('<id>', "the hold's id")
    .addHelpText('after', examples('audit hold release "$HOLD_ID"'))
    .action(async (id: string, _options, command: Command) =>
      printResult(command, await call('releaseLegalHold', { id }), (released) => [
        `Released the legal hold ${released.id}.`,
      ]),
    );

  asList(
    hold
      .command('list')
      .description('list the legal holds that are in place')
      .addHelpText('after', examples('audit hold list')),
    'listLegalHolds',
    (page) =>
      describePage(page, {
        headers: ['ID', 'PLACED', 'COVERS', 'REASON'],
        row: (hold) => [
          hold.id,
          formatTime(hold.placedAt),
          hold.connectionId ?? 'everything',
          hold.reason,
        ],
        empty: 'No legal hold is in place.',
      }),
  );
}

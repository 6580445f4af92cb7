import { HandfastError } from '@handfast/errors';
import type { Command } from 'commander';
import { call } from '../admin/client.ts';
import { printJson, printResult } from '../output/print.ts';
import { examples, UsageError } from '../usage.ts';

export function addSealingCommands(audit: Command): void {
  audit
    .command('key')
    .description('print the public key that verifies exports, checkpoints and receipts')
    .addHelpText('after', examples('audit key > ledger.key'))
    .action(async (_options, command: Command) =>
      printResult(command, await call('showLedgerKey', {}), ({ key }) => [key]),
    );

  audit
    .command('rotate-key')
    .description("replace the ledger's key; its history goes on, and witnesses follow")
    .addHelpText('after', examples('audit rotate-key'))
    .action(async (_options, command: Command) =>
      printResult(command, await call('rotateLedgerKey', {}), ({ key, index }) => [
        `Both keys have signed record ${index}. Give your auditors the new one:`,
        key,
      ]),
    );

  audit
    .command('checkpoint')
    .description('print the latest signed checkpoint, to be kept somewhere else')
    .option('--witnessed', 'the latest that a witness has cosigned, with its cosignatures')
    .addHelpText(
      'after',
      examples('audit checkpoint > monday.checkpoint', 'audit checkpoint --witnessed'),
    )
    .action(async ({ witnessed }: { witnessed?: true }, command: Command) => {
      if (witnessed) {
        const latest = await call('showWitnessedCheckpoint', {});
        return printResult(command, latest, ({ checkpoint }) => checkpoint.trimEnd().split('\n'));
      }
      const sealing = await call('showSealing', {});
      const { checkpoint, refusal } = sealing;
      if (refusal !== null) throw new HandfastError('ledger_forked', refusal);
      if (checkpoint === null) throw new HandfastError('unavailable', 'Nothing is sealed yet.');
      await printResult(command, sealing, () => checkpoint.trimEnd().split('\n'));
    });

  audit
    .command('receipt')
    .description('print a record with the proof that it is in the ledger, as JSON')
    .argument('<id>', "the record's id")
    .addHelpText('after', examples('audit receipt "$RECORD_ID" > receipt.json'))
    .action(async (id: string) => printJson(await call('proveRecord', { id })));

  audit
    .command('new-origin')
    .description('let a ledger that lost signed records in a restore go on under a new name')
    .option('--yes', 'accept that the lost records stay lost')
    .addHelpText('after', examples('audit new-origin --yes'))
    .action(async ({ yes }: { yes?: true }, command: Command) => {
      if (!yes)
        throw new UsageError('This gives up the lost records for good. To go on, add --yes.');
      await printResult(command, await call('declareOrigin', {}), ({ origin, key }) => [
        `The ledger now signs as ${origin}. Give your auditors its key:`,
        key,
      ]);
    });
}

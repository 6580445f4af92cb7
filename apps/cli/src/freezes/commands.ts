import type { Command } from 'commander';
import { type Arguments, call } from '../admin/client.ts';
import { printResult } from '../output/print.ts';
import { examples, UsageError } from '../usage.ts';

const COMMANDS = [
  ['freeze', "suspend all of an owner's agents, or all connections with a partner", 'Suspended'],
  ['unfreeze', 'lift the suspensions that a freeze made, and no others', 'Resumed'],
] as const;

export function addFreezeCommands(program: Command): void {
  for (const [name, description, done] of COMMANDS) {
    program
      .command(name)
      .description(description)
      .option('--owner <name>', 'the owner of hosted agents')
      .option('--partner <did>', 'an agent, or an owner elsewhere with all its agents')
      .addHelpText(
        'after',
        examples(`${name} --owner billing`, `${name} --partner did:web:shop.example`),
      )
      .action(async (target: Arguments<'freeze'>, command: Command) => {
        const { owner, partner } = target;
        if ((owner === undefined) === (partner === undefined))
          throw new UsageError('Give either --owner or --partner.');
        await printResult(command, await call(name, target), ({ agents, connections }) => [
          ...[...agents, ...connections].map((changed) => `${done} ${changed}.`),
          `${owner ?? partner} is ${name === 'freeze' ? 'frozen' : 'not frozen'}.`,
        ]);
      });
  }

  program
    .command('freezes')
    .description('list the owners and partners that are frozen')
    .addHelpText('after', examples('freezes'))
    .action(async (_, command: Command) => {
      await printResult(command, await call('listFreezes', {}), ({ owners, partners }) => {
        const lines = [
          ...owners.map((owner) => `The owner ${owner} is frozen.`),
          ...partners.map((did) => `The partner ${did} is frozen.`),
        ];
        return lines.length > 0 ? lines : ['Nothing is frozen.'];
      });
    });
}

import type { Command } from 'commander';
import { examples, repeatable } from '../usage.ts';
import type { ApplyOptions } from './apply.ts';

export function addApplyCommand(program: Command): void {
  program
    .command('apply')
    .description('set up agents, and who may call whom, from YAML')
    .requiredOption(
      '-f, --file <file>',
      'a YAML file, or a folder of them; repeatable',
      repeatable(String),
    )
    .option('--dry-run', 'check the files and show the plan, but change nothing')
    .option(
      '--prune',
      'remove what apply made under the same --owner, and the files no longer hold',
    )
    .option(
      '--reinstate',
      'set again the issuers, identities, agreements and channels that an operator removed',
    )
    .option('--owner <name>', "keep to this owner's entries (default: the owner of the key)")
    .addHelpText(
      'after',
      examples('apply -f team.yaml --dry-run', 'apply -f finance/ --owner finance --prune'),
    )
    .action(async (options: ApplyOptions, command: Command) =>
      (await import('./apply.ts')).apply(options, command),
    );
}

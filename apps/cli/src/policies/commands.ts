import type { Command } from 'commander';
import { examples } from '../usage.ts';
import { addCheckCommand } from './check.ts';
import { addDiffCommand } from './diff.ts';

export function addPolicyCommands(program: Command): void {
  const policy = program
    .command('policy')
    .description('try Cedar rules before they are in force')
    .addHelpText('after', examples('policy check refunds.cedar'));

  addCheckCommand(policy);
  addDiffCommand(policy);
}

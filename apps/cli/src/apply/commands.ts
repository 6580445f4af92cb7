import type { Command } from 'commander';
import { examples, repeatable } from '../usage.ts';
import type { ApplyOptions } from './apply.ts';

export function addApplyCommand(program: Command): void {
  program
    .command('apply')
    .description('set up agents, guardrails, grants and connections from YAML; deletes nothing')
    .requiredOption('-f, --file <file>', 'the YAML file; repeatable', repeatable(String))
    .option('--dry-run', 'check the file and show the plan, but change nothing')
    .addHelpText('after', examples('apply -f team.yaml --dry-run', 'apply -f team.yaml'))
    .action(async (options: ApplyOptions, command: Command) =>
      (await import('./apply.ts')).apply(options, command),
    );
}

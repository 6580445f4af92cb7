import type { Command } from 'commander';
import { program } from '../../apps/cli/src/program.ts';
import { entry, page } from './page.ts';

function entriesOf(command: Command, above: string[] = []): string[] {
  const words = [...above, command.name()];
  if (command.commands.length > 0) return command.commands.flatMap((one) => entriesOf(one, words));
  const operands = command.usage().replace('[options]', '');
  return [entry(`${words.join(' ')} ${operands.trim()}`.trim(), command.description())];
}

export function commandsPage(): string {
  const tasks = new Set(program.commands.map((command) => command.helpGroup()));
  return page(
    'Commands',
    `Each command's \`--help\` shows its options and an example. Most are clients of the admin API, and
[find the gateway](settings.md#commands) through the environment.`,
    `\`--json\` prints one JSON value and never prompts, so \`pair accept --json\` needs \`--yes\`. A list is
\`{items, next_cursor}\`, and a failure is an [error](errors.md#the-admin-api). The exit status is 0
when done, 1 when refused or a check fails, and 2 for wrong usage.`,
    `An agent may be given by name, DID or registry id. \`--expires\` takes a duration such as \`30d\`, a
date such as \`2030-01-31\` (00:00 UTC), or a time with its zone.`,
    ...[...tasks].flatMap((task) => [
      `## ${task.replace(/:$/, '')}`,
      program.commands.filter((one) => one.helpGroup() === task).flatMap((one) => entriesOf(one)),
    ]),
  );
}

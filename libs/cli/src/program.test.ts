import type { Command } from 'commander';
import { expect, it } from 'vitest';
import { program } from './program.ts';

const withPaths = (command: Command, path: string): [string, Command][] => [
  [path, command],
  ...command.commands.flatMap((below) => withPaths(below, `${path} ${below.name()}`)),
];

it.each(withPaths(program, 'handfast'))('%s shows an example in its help', (path, command) => {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();

  expect(help).toMatch(new RegExp(`^Examples?:\n(.+\n)*.*${path}`, 'm'));
});

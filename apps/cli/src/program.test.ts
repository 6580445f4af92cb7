import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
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

const DOCS = join(import.meta.dirname, '../../../docs');
const commands = new Map(withPaths(program, 'handfast'));

it('has every command and option that the manual shows', () => {
  const lines = readdirSync(DOCS, { recursive: true, encoding: 'utf8' })
    .filter((page) => page.endsWith('.md'))
    .map((page) => readFileSync(join(DOCS, page), 'utf8').replaceAll('\\\n', ''))
    .flatMap((text) => text.match(/(?<=^|[`(]|npx |[|&] )handfast [a-z][^`|#\n]*/gm) ?? []);
  const isKnown = (line: string) => {
    const [path, command] = [...commands].findLast(([one]) => `${line} `.startsWith(`${one} `))!;
    if (command.commands.length > 0) return line === path;
    const options = [...command.options, ...program.options].map(({ long }) => long);
    return (line.match(/(?<= )--[\w-]+/g) ?? []).every((flag) => options.includes(flag));
  };

  expect(lines.length).toBeGreaterThan(100);
  expect(lines.filter((line) => !isKnown(line))).toEqual([]);
});

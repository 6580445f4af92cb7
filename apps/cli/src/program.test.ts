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

const ROOT = join(import.meta.dirname, '../../..');
const commands = new Map(withPaths(program, 'handfast'));
const manual = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' })
  .filter((page) => page.endsWith('.md'))
  .map((page) => join('docs', page))
  .concat('README.md')
  .map((page) => readFileSync(join(ROOT, page), 'utf8').replaceAll('\\\n', ''))
  .join('\n');
/** What stands between backticks, outside code blocks. */
const quoted = [...manual.replace(/^ *```[^]*?^ *```/gm, '').matchAll(/`([^`]+)`/g)].map(
  ([, text]) => text.replace(/\s+/g, ' '),
);
const flagsIn = (text: string) => text.match(/(?<=^| )--[\w-]*\w(?![\w-])/g) ?? [];
const flagsOf = (command: Command) => [
  '--help',
  ...[...command.options, ...program.options].map(({ long }) => long),
];

it('has every command that the manual shows, with its options', () => {
  const typed = manual.match(/(?<=^ *|[`(]|[|&] )handfast [a-z][^`|#)\n]*/gm) ?? [];
  // Prose leaves out the program's name, as in `agent add --worker`.
  const mentioned = quoted
    .filter((text) => text.includes(' ') && commands.has(`handfast ${text.split(' ')[0]}`))
    .map((text) => `handfast ${text}`);
  const isKnown = (line: string) => {
    const [path, command] = [...commands].findLast(([one]) => `${line} `.startsWith(`${one} `))!;
    if (command.commands.length > 0) return line === path;
    return flagsIn(line).every((flag) => flagsOf(command).includes(flag));
  };

  // Outside a clone, that would fetch whatever the registry has under this name.
  expect(manual).not.toContain('npx handfast');
  expect(typed.length).toBeGreaterThan(100);
  expect([...typed, ...mentioned].filter((line) => !isKnown(line))).toEqual([]);
});

it('has every option that the manual names on its own', () => {
  const known = new Set([...commands.values()].flatMap(flagsOf));
  // These belong to Compose and to the benchmark.
  const foreign = ['--profile', '--quick'];
  const named = quoted.filter((text) => text.startsWith('--')).flatMap(flagsIn);

  expect(named.length).toBeGreaterThan(50);
  expect(named.filter((flag) => !known.has(flag) && !foreign.includes(flag))).toEqual([]);
});

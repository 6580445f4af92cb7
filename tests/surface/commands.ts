import { run } from '../support/command.ts';
import type { Surface } from './surface.ts';

/** The entries of the sections of `--help` with such a heading, each as its term and description. */
function entriesIn(help: string, heading: string): string[][] {
  const sections = help.match(new RegExp(`(?<=^${heading}:\\n)(  .*\\n)+`, 'gm')) ?? [];
  const lines = sections
    .join('')
    .replace(/\n {3,}/g, '  ')
    .split('\n');
  return lines.filter(Boolean).map((line) => {
    const [term, ...description] = line.trim().split(/ {2,}/);
    return [term, description.join(' ')];
  });
}

/** `--out <file>` is `--out=`. One that names its choices gives a word for each. */
function flagsOf([term, description]: string[]): string[] {
  const choices = /\(choices: (".*?")(?:, [a-z]+:|\))/.exec(description)?.[1].match(/[^", ]+/g) ?? [
    '',
  ];
  return (term.match(/(?<=^|\s)--?[\w-]+/g) ?? []).flatMap((flag) =>
    /[<[]/.test(term) ? choices.map((choice) => `${flag}=${choice}`) : flag,
  );
}

/** What `--help` prints after these words. */
export type ReadHelp = (words: string[]) => string | Promise<string>;

export const helpFrom =
  (bin: string): ReadHelp =>
  async (words) =>
    (await run([...words, '--help'], { bin })).stdout;

/** Every command that `--help` leads to. Arguments go by position, since their names are prose. */
export async function commandsOf(helpOf: ReadHelp, words: string[] = []): Promise<Surface> {
  const help = await helpOf(words);
  const subcommands = entriesIn(help, words.length > 0 ? 'Commands' : '(?!Options|Example)\\w.*')
    .map(([term]) => term.split(' ')[0])
    .filter((name) => name !== 'help');
  const usage = help.split('\n')[0].replace(/\[(options|command)\]/g, '');
  const operands = usage.match(/[<[].*?[>\]]/g) ?? [];
  const positions = operands.flatMap((operand, index) => [
    `${index + 1}`,
    ...(operand.includes('...') ? [`${index + 1}...`] : []),
  ]);
  const flags = entriesIn(help, 'Options').flatMap(flagsOf);
  const surface: Surface = {
    [['handfast', ...words].join(' ')]: {
      arguments: positions.join(' '),
      needs: operands.flatMap((operand, index) => (operand[0] === '<' ? index + 1 : [])).join(' '),
      flags: flags.filter((flag) => words.length === 0 || !/^(-h|--help)$/.test(flag)).join(' '),
    },
  };
  for (const name of subcommands)
    Object.assign(surface, await commandsOf(helpOf, [...words, name]));
  return surface;
}

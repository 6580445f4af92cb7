import type { Command } from 'commander';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { program } from '../../apps/cli/src/program.ts';
import { ROOT } from '../support/command.ts';
import { type Gateway, startGateway } from '../support/gateway.ts';
import { commandsOf, helpFrom } from './commands.ts';
import { READERS } from './read.ts';
import { breachesSinceReleases } from './releases.ts';
import { breachesOf } from './surface.ts';

// The library is read as it is installed, in package.test.ts.
const { commands: _, library: __, ...parts } = READERS;

describe('what each release offered', () => {
  let gateway: Gateway;
  beforeAll(async () => void (gateway = await startGateway()));
  afterAll(() => gateway?.stop());

  it.each(Object.keys(parts))('is still offered: %s', { timeout: 180_000 }, async (part) => {
    expect(breachesSinceReleases(part, await parts[part](ROOT, gateway))).toEqual([]);
  });
});

describe('the help', () => {
  /** Read in this process, since there are well over a hundred commands. */
  function helpOf(words: string[]) {
    const below = (command: Command, word: string) =>
      command.commands.find((one) => one.name() === word)!;
    let help = '';
    words
      .reduce(below, program)
      .configureOutput({ writeOut: (text) => (help += text), getOutHelpWidth: () => 80 })
      .outputHelp();
    return help;
  }

  it('still offers the commands of each release', async () => {
    expect(breachesSinceReleases('commands', await commandsOf(helpOf))).toEqual([]);
  });

  it.for([[], ['agent'], ['agent', 'add']])(
    'is what the built command prints: %$',
    async (words) => {
      expect(await helpFrom(`${ROOT}/bin/handfast.js`)(words)).toBe(helpOf(words));
    },
  );
});

describe('a change', () => {
  const breaches = (aspect: string, before: string, after: string) =>
    breachesOf({ it: { [aspect]: before } }, { it: { [aspect]: after } });

  it.each([
    ['roles', 'admin owner', 'admin'],
    ['needs', '1', '1 2'],
    ['takes', 'a?:string', ''],
    ['takes', 'a?:string', 'a:string'],
    ['takes', 'a:string', "a:'x'"],
    ['takes', 'a:number', 'a:integer'],
    ['takes', '', 'a:string'],
    ['gives', 'a:string', ''],
    ['gives', 'a:string', 'a?:string'],
    ['gives', 'a:string', 'a:string|null'],
    ['gives', "a:'x'|'y'", "a:'x'"],
  ])('breaks programs if what %s "%s" becomes "%s"', (aspect, before, after) => {
    expect(breaches(aspect, before, after)).toHaveLength(1);
  });

  it.each([
    ['roles', 'admin', 'admin owner'],
    ['needs', '1 2', '1'],
    ['takes', "a:'x'", 'a?:string|null b?:string'],
    ['gives', 'a?:string|null', 'a:string b:string'],
    ['gives', "a:'x'", "a:'x'|'y'"],
  ])('breaks none if what %s "%s" becomes "%s"', (aspect, before, after) => {
    expect(breaches(aspect, before, after)).toEqual([]);
  });

  it('breaks programs if a thing is taken away', () => {
    expect(breachesOf({ it: {} }, {})).toEqual(['it is gone']);
  });
});

import type { Command } from 'commander';
import { call } from '../admin/client.ts';
import { cursorOption, limitOption, type PagingOptions, readPages } from '../admin/paging.ts';
import { printResult } from '../output/print.ts';
import { AGENT_REFERENCE, examples } from '../usage.ts';
import { describeChanged, describePublications, describeResolved } from './describe.ts';

const CHANGES = [
  ['suspend', 'stop calls to and from an agent until it is restored'],
  ['restore', "lift an agent's suspension"],
  ['revoke', "withdraw an agent's authority for good"],
  ['retire', 'take an agent out of service for good'],
] as const;

export function addRegistryCommands(program: Command): void {
  const registry = program
    .command('registry')
    .description('look up published agents, and change their standing')
    .addHelpText('after', examples('registry list', 'registry suspend billing'));

  const commandWithAgent = (name: string, description: string): Command =>
    registry
      .command(name)
      .description(description)
      .argument('<agent>', AGENT_REFERENCE)
      .addHelpText('after', examples(`registry ${name} billing`));

  registry
    .command('list')
    .description('list the published cards')
    .addOption(limitOption())
    .addOption(cursorOption())
    .addHelpText('after', examples('registry list'))
    .action(async (options: PagingOptions, command) => {
      const page = await readPages(options, (request) => call('listPublications', request));
      await printResult(command, page, describePublications);
    });

  commandWithAgent('show', "show an agent's status and publications").action(
    async (agent: string, _options, command) => {
      await printResult(command, await call('resolveAgent', { agent }), describeResolved);
    },
  );

  for (const [change, description] of CHANGES) {
    commandWithAgent(change, description).action(async (agent: string, _options, command) => {
      await printResult(command, await call(`${change}Agent`, { agent }), describeChanged);
    });
  }
}

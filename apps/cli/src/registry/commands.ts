import { parseDuration } from '@handfast/service/units';
import type { Command } from 'commander';
import { type Arguments, call } from '../admin/client.ts';
import { asList } from '../admin/list-command.ts';
import { limitOption } from '../admin/paging.ts';
import { printResult } from '../output/print.ts';
import { parseExpiry } from '../pairing/expiry.ts';
import { AGENT_REFERENCE, examples, parseKeyword } from '../usage.ts';
import {
  describeEvents,
  describeFound,
  describeHistory,
  describePublications,
  describeResolved,
} from './describe.ts';
import { addLifecycleCommands } from './lifecycle.ts';
import { addPublishingCommands } from './publishing.ts';

type Query = Arguments<'searchPublications'>;
type ListOptions = Query & { disclosure?: Query['disclosureClass'] };

const filtersOf = ({ disclosure, ...flags }: ListOptions): Arguments<'listPublications'> => ({
  ...flags,
  disclosureClass: disclosure,
});

export function addRegistryCommands(program: Command): void {
  const registry = program
    .command('registry')
    .description('publish and look up agents, and change their standing')
    .addHelpText('after', examples('registry list', 'registry suspend billing'));

  const listing = (name: string, description: string): Command =>
    registry
      .command(name)
      .description(description)
      .option('--skill <id>', 'with this skill')
      .option('--capability <name-or-uri>', 'with this capability or extension')
      .option('--protocol-version <version>', 'with an interface of this A2A version')
      .option('--namespace <domain>', 'whose registry id is in this namespace')
      .option('--disclosure <class>', 'of this disclosure class', parseKeyword);

  addPublishingCommands(registry);

  asList(
    listing('list', 'list the published cards').addHelpText(
      'after',
      examples('registry list', 'registry list --skill invoice.lookup --capability streaming'),
    ),
    'listPublications',
    describePublications,
    { request: filtersOf },
  );

  asList(
    listing('search', 'find cards by a word in their name, description, id, URL or skills')
      .argument('[text]', 'in any letter case')
      .option('--status <status>', 'of agents in this state', parseKeyword)
      .addHelpText(
        'after',
        examples('registry search invoice', 'registry search --status suspended'),
      ),
    'searchPublications',
    describeFound,
    { request: (flags: ListOptions, text) => ({ ...filtersOf(flags), text }) },
  );

  registry
    .command('show')
    .description("show an agent's status and publications")
    .argument('<agent>', AGENT_REFERENCE)
    .option('--at <time>', 'as they were at a date or time, or a duration ago', parseInstant)
    .addHelpText(
      'after',
      examples('registry show billing', 'registry show billing --at 2030-01-31T09:00Z'),
    )
    .action(async (agent: string, { at }: { at?: string }, command) => {
      await printResult(command, await call('resolveAgent', { agent, at }), describeResolved);
    });

  asList(
    registry
      .command('history')
      .description("list an agent's cards, newest first, with what changed in each")
      .argument('<agent>', AGENT_REFERENCE)
      .addHelpText('after', examples('registry history billing')),
    'listObservations',
    describeHistory,
    { request: (_flags, agent) => ({ agent }) },
  );

  registry
    .command('events')
    .description("list the registry's events, oldest first")
    .argument('[agent]', AGENT_REFERENCE)
    .option('--after <sequence>', 'go on from this event')
    .addOption(limitOption('200'))
    .addHelpText('after', examples('registry events billing', 'registry events --after 200'))
    .action(
      async (agent: string | undefined, options: { after?: string; limit?: number }, command) => {
        await printResult(
          command,
          await call('listRegistryEvents', { agent, ...options }),
          describeEvents,
        );
      },
    );

  addLifecycleCommands(registry);
}

/** A duration counts back from now. */
function parseInstant(text: string): string {
  const ago = parseDuration(text);
  return ago === undefined
    ? parseExpiry(text, Date.now())
    : new Date(Math.max(0, Date.now() - ago)).toISOString();
}

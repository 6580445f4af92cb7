import type { Labels } from '@handfast/contracts';
import type { Command } from 'commander';
import { call } from '../admin/client.ts';
import { asList } from '../admin/list-command.ts';
import { parseLabel } from '../agents/labels.ts';
import { printWarnings } from '../agents/warnings.ts';
import { printResult } from '../output/print.ts';
import { parseSeconds, parseSince } from '../pairing/expiry.ts';
import { type GrantFlags, grantOf, withRuleFlags } from '../pairing/grant-options.ts';
import { AGENT_REFERENCE, examples, parseKeyword, repeatable } from '../usage.ts';
import { describeAgreement, describeAgreements } from './describe.ts';

const NAME = 'support-asks-finance';
const SET_EXAMPLE = `agreement set ${NAME} --agents finance --peers support`;

interface SetFlags extends Omit<GrantFlags, 'expires'> {
  agents: string;
  agentName?: string[];
  agentLabel?: Labels;
  peers: string;
  peerName?: string[];
  peerLabel?: Labels;
  expires?: number;
}

async function set(name: string, { expires, ...flags }: SetFlags, command: Command): Promise<void> {
  const { purpose, scopes, policy, obligations } = await grantOf(flags);
  const saved = await call('setAgreement', {
    name,
    agents: { owner: flags.agents, names: flags.agentName, labels: flags.agentLabel },
    peers: { owner: flags.peers, names: flags.peerName, labels: flags.peerLabel },
    purpose,
    scopes,
    policy,
    obligations,
    lifetimeSeconds: expires,
  });
  await printWarnings(command, saved.warnings);
  await printResult(command, saved, describeAgreement);
}

export function addAgreementCommands(program: Command): void {
  const agreements = program
    .command('agreement')
    .description('give one group of hosted agents terms with another')
    .addHelpText('after', examples(SET_EXAMPLE, 'agreement list'));

  const named = (
    verb: string,
    description: string,
    example = `agreement ${verb} ${NAME}`,
  ): Command =>
    agreements
      .command(verb)
      .description(description)
      .argument('<name>', "the agreement's name")
      .addHelpText('after', examples(example));

  const names = repeatable(parseKeyword);
  withRuleFlags(
    named('set', 'write an agreement, or replace it whole and renew its connections', SET_EXAMPLE)
      .requiredOption('--agents <owner>', 'the owner whose agents may be called')
      .option('--agent-name <name>', 'only this one of them; repeatable', names)
      .option('--agent-label <key=value>', 'only those with this label; repeatable', parseLabel)
      .requiredOption('--peers <owner>', 'the owner whose agents may call')
      .option('--peer-name <name>', 'only this one of them; repeatable', names)
      .option('--peer-label <key=value>', 'only those with this label; repeatable', parseLabel),
  )
    .option(
      '--expires <duration>',
      'when each connection renews itself (default: 30d)',
      parseSeconds,
    )
    .action(set);

  asList(
    agreements
      .command('list')
      .description('list the agreements in force')
      .addHelpText('after', examples('agreement list')),
    'listAgreements',
    describeAgreements,
  );

  agreements
    .command('suggest')
    .description('print the entries for `apply` that would cover the observed calls')
    .option('--from <when>', 'a duration back from now, or a date (default: 7d)', (text) =>
      parseSince(text, Date.now()),
    )
    .addHelpText('after', examples('agreement suggest --from 14d'))
    .action(async ({ from }: { from?: string }, command: Command) => {
      const suggestion = await call('suggestAgreements', { from });
      await printResult(command, suggestion, ({ yaml }) => yaml.trimEnd().split('\n'));
    });

  for (const [verb, description] of [
    ['show', 'show an agreement'],
    ['remove', 'remove an agreement, and stop the calls that rest on it'],
  ] as const) {
    named(verb, description).action(async (name: string, _options, command: Command) => {
      await printResult(command, await call(`${verb}Agreement`, { name }), describeAgreement);
    });
  }

  program
    .command('can-call')
    .description('say whether one agent may call another, and why; the exit status is 1 if not')
    .requiredOption('--from <agent>', `the caller: ${AGENT_REFERENCE}`)
    .requiredOption('--to <agent>', 'the agent that it would call')
    .addHelpText('after', examples('can-call --from helpdesk --to billing'))
    .action(async ({ from, to }: { from: string; to: string }, command: Command) => {
      const answer = await call('canCall', { from, to });
      await printResult(command, answer, ({ allowed, explanation }) => [
        `${allowed ? 'Yes' : 'No'}. ${explanation}`,
        ...(allowed ? ['Each message is still judged by the terms and the guardrails.'] : []),
      ]);
      if (!answer.allowed) process.exitCode = 1;
    });
}

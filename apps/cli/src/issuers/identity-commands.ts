import type { IssuedSubject } from '@handfast/contracts';
import type { Command } from 'commander';
import { call } from '../admin/client.ts';
import { asList } from '../admin/list-command.ts';
import { describePage } from '../admin/paging.ts';
import { printResult } from '../output/print.ts';
import { examples } from '../usage.ts';

function withIdentity(command: Command): Command {
  const example = 'support --issuer cluster --subject system:serviceaccount:support:helpdesk';
  return command
    .argument('<agent>', 'a hosted agent')
    .requiredOption('--issuer <name>', "the issuer's name")
    .requiredOption('--subject <sub>', "its tokens' sub, exactly")
    .addHelpText('after', examples(`identity ${command.name()} ${example}`));
}

export function addIdentityCommands(program: Command): void {
  const identities = program
    .command('identity')
    .description("say which workloads' tokens stand for an agent")
    .addHelpText('after', examples('identity list'));

  withIdentity(identities.command('add'))
    .description("let the tokens of one subject make an agent's calls")
    .action(async (agent: string, options: IssuedSubject, command) => {
      await printResult(command, await call('addIdentity', { agent, ...options }), (added) => [
        `${added.subject} now calls as ${added.agentName}.`,
      ]);
    });

  withIdentity(identities.command('remove'))
    .description('take a subject from an agent, and stop its calls')
    .action(async (agent: string, options: IssuedSubject, command) => {
      await printResult(command, await call('removeIdentity', { agent, ...options }), (removed) => [
        `${removed.subject} no longer calls as ${removed.agentName}.`,
      ]);
    });

  asList(
    identities
      .command('list')
      .description('list the subjects that stand for agents')
      .option('--agent <agent>', "only this agent's")
      .option('--issuer <name>', "only this issuer's")
      .addHelpText('after', examples('identity list --agent support')),
    'listIdentities',
    (page) =>
      describePage(page, {
        headers: ['AGENT', 'ISSUER', 'SUBJECT'],
        row: (one) => [one.agentName, one.issuer, one.subject],
        empty: 'There are no identities.',
      }),
  );
}

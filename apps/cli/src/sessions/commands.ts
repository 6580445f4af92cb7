import type { Command } from 'commander';
import { type Arguments, call } from '../admin/client.ts';
import { asList } from '../admin/list-command.ts';
import { describePage } from '../admin/paging.ts';
import { printResult } from '../output/print.ts';
import { examples, parseKeyword } from '../usage.ts';

export function addSessionCommands(program: Command): void {
  program
    .command('console')
    .description('print a link that signs one browser in to the console')
    .option(
      '--role <role>',
      'admin, auditor, responder, approver or owner (default: admin)',
      parseKeyword,
    )
    .option('--owner <name>', 'the owner whose agents the role owner reaches')
    .addHelpText('after', examples('console', 'console --role owner --owner billing'))
    .action(async (options: Arguments<'createSignInLink'>, command) => {
      await printResult(command, await call('createSignInLink', options), ({ url, expiresAt }) => [
        url,
        `It works once, until ${expiresAt}.`,
      ]);
    });

  const sessions = program
    .command('session')
    .description('see who is signed in to the console, and sign them out')
    .addHelpText('after', examples('session list'));

  asList(
    sessions
      .command('list')
      .description('list the open sessions')
      .addHelpText('after', examples('session list')),
    'listSessions',
    (page) =>
      describePage(page, {
        headers: ['ID', 'NAME', 'ACTOR', 'ROLES', 'EXPIRES'],
        row: (one) => [one.id, one.name, one.actor, one.roles.join(' '), one.expiresAt],
        empty: 'Nobody is signed in.',
      }),
  );

  sessions
    .command('revoke')
    .description('sign a person out')
    .argument('<id>', "the session's id, as `session list` shows it")
    .addHelpText('after', examples('session revoke "$SESSION_ID"'))
    .action(async (id: string, _options, command) => {
      await printResult(command, await call('revokeSession', { id }), () => [`${id} is over.`]);
    });
}

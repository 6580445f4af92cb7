import type { Command } from 'commander';
import { type Arguments, call } from '../admin/client.ts';
import { asList } from '../admin/list-command.ts';
import { describePage } from '../admin/paging.ts';
import { printResult } from '../output/print.ts';
import { fields } from '../output/table.ts';
import { formatTime } from '../output/text.ts';
import { parseExpiry } from '../pairing/expiry.ts';
import { examples, parseKeyword } from '../usage.ts';

const timeOrNever = (time: string | null): string => (time ? formatTime(time) : 'never');

export function addApiKeyCommands(program: Command): void {
  const keys = program
    .command('api-key')
    .description('make and revoke keys for programs')
    .addHelpText('after', examples('api-key create --role auditor'));

  keys
    .command('create')
    .description('make a key; it is shown this once')
    .requiredOption(
      '--role <role>',
      'admin, auditor, responder, approver, owner, publisher, reader, agent or worker',
      parseKeyword,
    )
    .option('--tenant <name>', 'the tenant whose publications it sees')
    .option('--owner <name>', 'the owner whose agents an owner key reaches')
    .option('--agent <agent>', 'the hosted agent that an agent or worker key is for')
    .option('--label <text>', 'what the key is for')
    .option('--expires <when>', 'such as 30d or 2030-01-31 (default: never)', (text) =>
      parseExpiry(text, Date.now()),
    )
    .addHelpText('after', examples('api-key create --role agent --agent billing --expires 30d'))
    .action(
      async (
        { expires, ...options }: Arguments<'createApiKey'> & { expires?: string },
        command,
      ) => {
        const created = await call('createApiKey', { ...options, expiresAt: expires });
        await printResult(command, created, ({ id, role, key, expiresAt }) => [
          ...fields({ Id: id, Role: role, Expires: timeOrNever(expiresAt), Key: key }),
          'Keep the key now: only its digest is stored.',
        ]);
      },
    );

  asList(
    keys
      .command('list')
      .description('list the keys, without their secrets')
      .option('--status <status>', 'active, expiring (in a week), expired or revoked', parseKeyword)
      .addHelpText('after', examples('api-key list')),
    'listApiKeys',
    (page) =>
      describePage(page, {
        headers: ['ID', 'ROLE', 'STATUS', 'TENANT', 'FOR', 'EXPIRES', 'LAST USED', 'LABEL'],
        row: (key) => [
          key.id,
          key.role,
          key.status,
          key.tenant ?? '-',
          key.agent ?? key.owner ?? '-',
          timeOrNever(key.expiresAt),
          key.lastUsedAt ? formatTime(key.lastUsedAt) : '-',
          key.label ?? '-',
        ],
        empty: 'There are no API keys.',
      }),
  );

  keys
    .command('revoke')
    .description('revoke a key')
    .argument('<id>', "the key's id, as `api-key list` shows it")
    .addHelpText('after', examples('api-key revoke "$KEY_ID"'))
    .action(async (id: string, _options, command) => {
      await printResult(command, await call('revokeApiKey', { id }), () => [`${id} is revoked.`]);
    });
}

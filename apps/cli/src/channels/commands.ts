import { randomBytes } from 'node:crypto';
import type { Channel } from '@handfast/contracts';
import { type Command, Option } from 'commander';
import { call } from '../admin/client.ts';
import { asList } from '../admin/list-command.ts';
import { describePage } from '../admin/paging.ts';
import { readCredentialFile } from '../credential-file.ts';
import { printResult } from '../output/print.ts';
import { fields } from '../output/table.ts';
import { formatTime } from '../output/text.ts';
import { examples, parseKeyword, repeatable, UsageError } from '../usage.ts';

type Flags = Partial<Record<'url' | 'urlFile' | 'secretFile' | 'format' | 'owner', string>> & {
  event?: string[];
};

const SET_EXAMPLE = 'channel set ops --url https://hooks.example.com/handfast';

function describeChannel(channel: Channel & { secret?: string }): string[] {
  const { status, lastAttemptAt, waiting } = channel;
  return fields({
    Name: channel.name,
    'Sends to': `${channel.origin}, as ${channel.format}`,
    For: channel.owner ?? 'every owner',
    Events: channel.events.join(', '),
    Status: lastAttemptAt ? `${status}, at ${formatTime(lastAttemptAt)}` : 'not tried yet',
    Failure: channel.failure ?? undefined,
    Waiting: waiting > 0 ? `${waiting}` : undefined,
    'Secret, shown this once': channel.secret,
  });
}

async function set(name: string, flags: Flags, command: Command): Promise<void> {
  const { urlFile, secretFile, format, owner, event } = flags;
  const url = urlFile ? await readCredentialFile(urlFile) : flags.url;
  if (!url) throw new UsageError('Say where its messages go, with --url or --url-file.');
  const made =
    secretFile || format === 'slack' ? undefined : `whsec_${randomBytes(32).toString('base64')}`;
  const secret = secretFile ? await readCredentialFile(secretFile) : made;
  const events = event?.flatMap((list) => list.split(','));
  const channel = await call('setChannel', { name, url, secret, format, owner, events });
  await printResult(command, { ...channel, secret: made }, describeChannel);
}

export function addChannelCommands(program: Command): void {
  const channels = program
    .command('channel')
    .description('be told, by a webhook or in Slack, when something needs you')
    .addHelpText('after', examples(SET_EXAMPLE, 'channel test ops'));
  const named = (verb: string, description: string): Command =>
    channels.command(verb).description(description).argument('<name>', "the channel's name");

  named('set', 'add a channel, or replace all of one')
    .option('--url <url>', 'where its messages go')
    .addOption(
      new Option('--url-file <file>', "the same from a file, as Slack's URL is a secret").conflicts(
        'url',
      ),
    )
    .option('--format <format>', 'webhook or slack (default: webhook)', parseKeyword)
    .option('--secret-file <file>', "a webhook's signing secret (default: a new one, shown once)")
    .option('--owner <name>', "only what concerns this owner's agents and keys")
    .option(
      '--event <event>',
      'only this one, such as approval.requested; repeatable',
      repeatable(parseKeyword),
    )
    .addHelpText(
      'after',
      examples(
        SET_EXAMPLE,
        'channel set finance --format slack --url-file slack.url --owner finance',
      ),
    )
    .action(set);

  asList(
    channels
      .command('list')
      .description('list the channels, and whether their deliveries succeed')
      .addHelpText('after', examples('channel list')),
    'listChannels',
    (page) =>
      describePage(page, {
        headers: ['NAME', 'FORMAT', 'OWNER', 'ORIGIN', 'STATUS', 'WAITING'],
        row: ({ name, format, owner, origin, status, waiting }) => [
          name,
          format,
          owner ?? '-',
          origin,
          status,
          `${waiting}`,
        ],
        empty: 'There are no channels.',
      }),
  );

  named('show', 'show a channel, and its latest failure')
    .addHelpText('after', examples('channel show ops'))
    .action(async (name: string, _options, command: Command) =>
      printResult(command, await call('showChannel', { name }), describeChannel),
    );

  named('test', 'send a channel a sample message')
    .addHelpText('after', examples('channel test ops'))
    .action(async (name: string, _options, command: Command) =>
      printResult(command, await call('testChannel', { name }), ({ origin }) => [
        `${origin} took the sample.`,
      ]),
    );

  named('remove', 'remove a channel, with whatever it is still owed')
    .addHelpText('after', examples('channel remove ops'))
    .action(async (name: string, _options, command: Command) =>
      printResult(command, await call('removeChannel', { name }), () => [`Removed ${name}.`]),
    );
}

import type { Command } from 'commander';
import { call } from '../admin/client.ts';
import { asList } from '../admin/list-command.ts';
import { printResult } from '../output/print.ts';
import { parseExpiry } from '../pairing/expiry.ts';
import { examples, parseKeyword } from '../usage.ts';
import { describeRecognition, describeRecognitions } from './describe.ts';

const DOMAIN = 'a host name, URL or did:web';

export function addRecognitionCommands(program: Command): void {
  const recognition = program
    .command('recognition')
    .description("accept or stop accepting another domain's agents and grants")
    .addHelpText('after', examples('recognition withdraw partner.example'));

  recognition
    .command('add')
    .description("recognise a domain's agents and grants")
    .argument('<domain>', DOMAIN)
    .option('--expires <when>', 'a duration or a date (default: never)', (text) =>
      parseExpiry(text, Date.now()),
    )
    .addHelpText('after', examples('recognition add partner.example --expires 1y'))
    .action(async (domain: string, { expires }: { expires?: string }, command) => {
      await printResult(
        command,
        await call('addRecognition', { domain, effective_until: expires }),
        describeRecognition,
      );
    });

  recognition
    .command('withdraw')
    .description("deny whatever rests on a domain's agents and grants")
    .argument('<domain>', DOMAIN)
    .addHelpText('after', examples('recognition withdraw partner.example'))
    .action(async (domain: string, _options, command) => {
      await printResult(
        command,
        await call('withdrawRecognition', { domain }),
        describeRecognition,
      );
    });

  asList(
    recognition
      .command('list')
      .description('list the domains whose recognition is recorded')
      .option('--status <status>', 'active or withdrawn', parseKeyword)
      .addHelpText('after', examples('recognition list')),
    'listRecognitions',
    describeRecognitions,
  );
}

import { type Command, Option } from 'commander';
import { call } from '../admin/client.ts';
import { asList } from '../admin/list-command.ts';
import { printResult } from '../output/print.ts';
import { examples, parseKeyword, repeatable } from '../usage.ts';
import { describeInbox, describeParty } from './describe.ts';
import { parseSeconds } from './expiry.ts';
import { withGrantFlags } from './grant-options.ts';

const PROPOSE_EXAMPLE = 'pair propose --agent billing --peer support';
const ACCEPT_EXAMPLE = 'pair accept "$INVITATION"';
const INVITATION = "what `pair propose` printed, its id in the inbox, or a request's status URL";

// These load only when run, so that help need not wait for the protocol's libraries.
const offering = (): Promise<typeof import('./offering.ts')> => import('./offering.ts');
const answering = (): Promise<typeof import('./answering.ts')> => import('./answering.ts');

function withSigningFlags(command: Command): Command {
  return command
    .option('--key <file>', "the owner's key, if you hold it and the gateway does not")
    .option('-y, --yes', 'sign without being asked; needed with --json or with no terminal');
}

function addOfferingCommands(pair: Command): void {
  const propose = pair
    .command('propose')
    .description('sign the terms on which a peer may call your agent, and get an invitation')
    .requiredOption('--agent <agent>', 'the agent that may be called: name, DID or registry id')
    .requiredOption('--peer <did>', 'the agent that may call it: a DID, or a name if hosted here')
    .option('--send', "also put the invitation in the peer's inbox, here or on its own gateway");
  withSigningFlags(withGrantFlags(propose))
    .addHelpText(
      'after',
      examples(PROPOSE_EXAMPLE, `${PROPOSE_EXAMPLE} --policy refunds.cedar --expires 7d`),
    )
    .action(async (flags, command) => (await offering()).propose(flags, command));

  withSigningFlags(withGrantFlags(pair.command('invite'), 'those that were asked for'))
    .description('answer a request to pair with an invitation')
    .argument('<id>', 'the request, as `pair inbox` shows it')
    .addHelpText('after', examples('pair invite "$REQUEST_ID" --expires 7d'))
    .action(async (id, flags, command) => (await offering()).invite(id, flags, command));

  withSigningFlags(withGrantFlags(pair.command('renew'), 'the same as before'))
    .description('offer terms that replace a connection once the peer accepts them')
    .argument('<id>', "the connection's id")
    .option(
      '--overlap <duration>',
      'how long the old bearer goes on working (default: 0)',
      parseSeconds,
    )
    .addHelpText('after', examples('pair renew "$CONNECTION_ID" --expires 90d --overlap 24h'))
    .action(async (id, flags, command) => (await offering()).renew(id, flags, command));

  pair
    .command('complete')
    .description('take a countersignature that did not reach this gateway by itself')
    .argument(
      '<acceptance>',
      "the partner's bearer or countersigned invitation; - reads standard input",
    )
    .addHelpText('after', examples('pair complete - < acceptance.txt'))
    .action(async (given, flags, command) => (await offering()).complete(given, flags, command));
}

function addAnsweringCommands(pair: Command): void {
  pair
    .command('review')
    .description('check an invitation and read its terms, without signing anything')
    .argument('<invitation>', INVITATION)
    .addHelpText('after', examples('pair review "$INVITATION"'))
    .action(async (given, flags, command) => (await answering()).review(given, flags, command));

  const accept = withSigningFlags(pair.command('accept'))
    .description("countersign an invitation as the peer's owner, and get the bearer")
    .argument('<invitation>', INVITATION)
    .option('--grant-back', 'also invite the proposer to call your agent, on the terms below');
  withGrantFlags(accept)
    .addHelpText(
      'after',
      examples(
        ACCEPT_EXAMPLE,
        `${ACCEPT_EXAMPLE} --grant-back`,
        `${ACCEPT_EXAMPLE} --key me.pem --yes --json`,
      ),
    )
    .action(async (given, flags, command) => (await answering()).accept(given, flags, command));

  pair
    .command('decline')
    .description('refuse an invitation for good, and tell its proposer')
    .argument('<invitation>', INVITATION)
    .option('--key <file>', 'your key, if you have no gateway')
    .addHelpText('after', examples('pair decline "$INVITATION"'))
    .action(async (given, flags, command) => (await answering()).decline(given, flags, command));

  pair
    .command('request')
    .description("ask an agent's owner for an invitation")
    .requiredOption('--peer <did>', 'the agent that you wish to call: its DID or its pair URL')
    .option('--agent <agent>', 'your agent: name, DID or registry id')
    .addOption(new Option('--key <file>', 'your key, if you have no gateway').conflicts('agent'))
    .option('--scope <id>', 'a scope to ask for; repeatable', repeatable(parseKeyword))
    .option('--note <text>', 'who you are, and why you ask')
    .addHelpText(
      'after',
      examples('pair request --agent support --peer did:web:billing.example.com'),
    )
    .action(async (flags, command) => (await answering()).request(flags, command));
}

export function addPairingCommands(program: Command): void {
  const pair = program
    .command('pair')
    .description('agree on the terms on which one agent may call another')
    .addHelpText('after', examples(PROPOSE_EXAMPLE, ACCEPT_EXAMPLE));
  addOfferingCommands(pair);
  addAnsweringCommands(pair);

  asList(
    pair
      .command('inbox')
      .description('list the requests and invitations that wait for you, newest first')
      .option('--agent <agent>', 'only those for this agent')
      .option('--kind <kind>', 'only each request, or each invitation', parseKeyword)
      .addHelpText('after', examples('pair inbox')),
    'listInbox',
    describeInbox,
  );

  pair
    .command('dismiss')
    .description('take a request or an invitation out of the inbox, unanswered')
    .argument('<id>', 'as `pair inbox` shows it')
    .addHelpText('after', examples('pair dismiss "$REQUEST_ID"'))
    .action(async (id: string, _flags, command) => {
      await printResult(command, await call('dismissInboxItem', { id }), () => [
        `Dismissed ${id}.`,
      ]);
    });

  pair
    .command('inspect')
    .description("show who an agent is, with its keys' fingerprints, and check its card and owner")
    .argument('<did>', "the agent's DID")
    .addHelpText('after', examples('pair inspect did:web:billing.example.com'))
    .action(async (did: string, _flags, command) => {
      await printResult(command, await call('inspectParty', { did: did.trim() }), describeParty);
    });
}

import { type Command, InvalidArgumentError } from 'commander';
import { type Arguments, call } from '../admin/client.ts';
import { printResult } from '../output/print.ts';
import { examples, parseKeyword, repeatable } from '../usage.ts';
import { askConsent } from './consent.ts';
import { describeAccepted, describeProposed } from './describe.ts';
import { parseExpiry } from './expiry.ts';
import { readPolicyFile } from './policy-file.ts';

const PROPOSE_EXAMPLE = 'pair propose --agent billing --peer support';
const ACCEPT_EXAMPLE = 'pair accept "$INVITATION"';

interface ProposeOptions {
  agent: string;
  peer: string;
  scope?: string[];
  policy?: string;
  obligation?: Arguments<'proposeConnection'>['obligations'];
  purpose?: string;
  expires?: string;
}

function parseObligation(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError(`Give JSON in quotes, such as '{"type":"...","params":{}}'.`);
  }
}

async function propose(options: ProposeOptions, command: Command): Promise<void> {
  const { agent, peer, purpose, scope = [], policy } = options;
  const proposed = await call('proposeConnection', {
    agent,
    peer,
    purpose,
    scopes: scope.map((id) => ({ id, params: {} })),
    policy: policy === undefined ? undefined : await readPolicyFile(policy),
    obligations: options.obligation,
    expiresAt: options.expires,
  });
  await printResult(command, proposed, describeProposed);
}

async function accept(
  invitation: string,
  options: { yes?: boolean },
  command: Command,
): Promise<void> {
  if (!options.yes) await askConsent(command, invitation);
  await printResult(command, await call('acceptInvitation', { invitation }), describeAccepted);
}

export function addPairingCommands(program: Command): void {
  const pair = program
    .command('pair')
    .description('agree on the terms on which one agent may call another')
    .addHelpText('after', examples(PROPOSE_EXAMPLE, ACCEPT_EXAMPLE));

  pair
    .command('propose')
    .description('sign the terms on which a peer may call your agent, and get an invitation')
    .requiredOption('--agent <agent>', 'the agent that may be called: name, DID or registry id')
    .requiredOption('--peer <did>', 'the agent that may call it: a DID, or a name if hosted here')
    .option(
      '--scope <id>',
      'a scope to grant; repeatable (default without --policy: a2a.converse, for plain messages)',
      repeatable(parseKeyword),
    )
    .option('--policy <file>', 'your own Cedar rules, in UTF-8')
    .option('--obligation <json>', "ARP's {type, params}; repeatable", repeatable(parseObligation))
    .option('--purpose <text>', 'what the connection is for')
    .option(
      '--expires <when>',
      'a duration, or a date such as 2030-01-31, meaning 00:00 UTC (default: 30d)',
      (text) => parseExpiry(text, Date.now()),
    )
    .addHelpText(
      'after',
      examples(PROPOSE_EXAMPLE, `${PROPOSE_EXAMPLE} --policy refunds.cedar --expires 7d`),
    )
    .action(propose);

  pair
    .command('accept')
    .description("countersign an invitation as the peer's owner, and get the bearer")
    .argument('<invitation>', 'what `pair propose` printed')
    .option('-y, --yes', 'accept without being asked; needed with --json or with no terminal')
    .addHelpText('after', examples(ACCEPT_EXAMPLE, `${ACCEPT_EXAMPLE} --yes --json`))
    .action(accept);
}

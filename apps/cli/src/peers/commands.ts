import type { Command } from 'commander';
import { call } from '../admin/client.ts';
import {
  type ReachFlags,
  reachOf,
  withReachFlags,
  withReachRemovals,
} from '../agents/reach-options.ts';
import { printWarnings } from '../agents/warnings.ts';
import { printResult } from '../output/print.ts';
import { formatTime } from '../output/text.ts';
import { type GrantFlags, grantOf, withGrantFlags } from '../pairing/grant-options.ts';
import { examples, shellWord } from '../usage.ts';

const ADD_EXAMPLE = 'peer add https://rates.example --agent support --credential-file rates.key';

interface AddOptions extends GrantFlags, ReachFlags {
  agent: string;
}

async function add(url: string, options: AddOptions, command: Command): Promise<void> {
  const { agent } = options;
  const added = await call('addPeer', {
    ...(await grantOf(options)),
    url,
    agent,
    ...(await reachOf(options)),
  });
  await printResult(command, added, ({ connectionId, status, expires, baseUrl, endpoint }) => [
    `Calls to the peer go to ${endpoint}`,
    `The connection ${connectionId} is ${status}, until ${formatTime(expires)}. To call the peer:`,
    `  handfast send --from ${shellWord(agent)} --to ${shellWord(url.trim())} TEXT`,
    "A stock client, with the agent's key as its bearer, takes this base URL:",
    `  ${baseUrl}`,
  ]);
  await printWarnings(command, added.warnings);
}

export function addPeerCommands(program: Command): void {
  const peer = program
    .command('peer')
    .description('let hosted agents call agents that know no ARP')
    .addHelpText('after', examples(ADD_EXAMPLE));

  withReachRemovals(withReachFlags(withGrantFlags(peer.command('add'))))
    .description('let a hosted agent call this peer; run it again to replace the credential')
    .argument('<url>', "the peer's card, base or endpoint URL")
    .requiredOption('--agent <agent>', 'the agent that may call it: name, DID or registry id')
    .addHelpText('after', examples(ADD_EXAMPLE))
    .action(add);
}

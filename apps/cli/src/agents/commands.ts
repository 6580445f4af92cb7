import type { Labels } from '@handfast/contracts';
import { type Command, Option } from 'commander';
import { type Arguments, call } from '../admin/client.ts';
import { asList } from '../admin/list-command.ts';
import { print, printJson, printResult, wantsJson } from '../output/print.ts';
import { AGENT_REFERENCE, examples, parseKeyword, repeatable } from '../usage.ts';
import {
  describeAdded,
  describeAgent,
  describeAgents,
  describeForeseen,
  describeRefreshed,
} from './describe.ts';
import { parseLabel, parseLabelChange } from './labels.ts';
import { addObserveCommand } from './observe.ts';
import { withReachRemovals } from './reach-options.ts';
import { type RuntimeFlags, runtimeOf, withRuntimeFlags } from './runtime-options.ts';
import { printWarnings } from './warnings.ts';

const EXAMPLE = 'agent add billing --upstream http://127.0.0.1:9000';

type Flags = RuntimeFlags & Pick<Arguments<'addAgent'>, 'disclosure'>;

type AddFlags = Flags & { label?: Labels; owner?: string; ownerKey?: string; agentKey?: string };

type RefreshFlags = Flags & { dryRun?: boolean };

type ListFlags = Pick<Arguments<'listAgents'>, 'owner' | 'health'> & {
  name?: string;
  label?: string[];
};

const disclosureOption = (): Option =>
  new Option('--disclosure <class>', 'public, or private to hide its card and listing').argParser(
    parseKeyword,
  );

/** A person is warned before the change is made. A program asks for that with `--dry-run`. */
async function refresh(agent: string, flags: RefreshFlags, command: Command): Promise<void> {
  const { dryRun, disclosure } = flags;
  const request = { agent, disclosure, ...(await runtimeOf(flags)) };
  if (wantsJson(command)) return printJson(await call('refreshAgent', { ...request, dryRun }));
  const foreseen = await call('refreshAgent', { ...request, dryRun: true });
  await printWarnings(command, foreseen.warnings);
  if (dryRun) return print(describeForeseen(foreseen));
  const refreshed = await call('refreshAgent', request);
  await print(describeRefreshed(refreshed));
  await printWarnings(
    command,
    refreshed.warnings?.filter((one) => !foreseen.warnings?.includes(one)),
  );
}

export function addAgentCommands(program: Command): void {
  const agents = program
    .command('agent')
    .description('give agents identities, and look them up')
    .addHelpText('after', examples(EXAMPLE, 'agent list'));

  withRuntimeFlags(agents.command('add'))
    .description('give an agent an identity and a signed card; with no runtime, it only calls')
    .argument('<name>', 'such as billing; a name with a dot, such as ada.agent, is its own host')
    .option('--owner <name>', "who signs its terms (default: an owner with the agent's name)")
    .option(
      '--label <key=value>',
      'for agreements and rules to select it by; repeatable',
      parseLabel,
    )
    .addOption(disclosureOption())
    .option('--owner-key <key>', 'a key that the owner holds: its file, or its did:key')
    .option('--agent-key <key>', "the same for the agent's key; `key sign` then signs its card")
    .addHelpText(
      'after',
      examples(EXAMPLE, 'agent add laptop --worker', 'agent add support --owner helpdesk'),
    )
    .action(async (name: string, { owner, ownerKey, agentKey, ...flags }: AddFlags, command) => {
      const { didOfKey } = await import('../keys/key-file.ts');
      const added = await call('addAgent', {
        name,
        owner,
        labels: flags.label,
        disclosure: flags.disclosure,
        ownerKey: await didOfKey(ownerKey),
        agentKey: await didOfKey(agentKey),
        ...(await runtimeOf(flags)),
      });
      await printResult(command, added, describeAdded);
      await printWarnings(command, added.warnings);
    });

  asList(
    agents
      .command('list')
      .description('list the agents that are hosted here')
      .option('--name <part>', 'only those with this in their name')
      .option('--owner <name>', "only this owner's")
      .option('--label <key[=value]>', 'only those with this label; repeatable', repeatable(String))
      .option(
        '--health <status>',
        'only those whose runtime is healthy, failing, offline or unknown; any shows it for all',
        parseKeyword,
      )
      .addHelpText(
        'after',
        examples('agent list', 'agent list --owner support --label tier=front --health failing'),
      ),
    'listAgents',
    describeAgents,
    {
      request: ({ name, label, ...flags }: ListFlags) => ({
        ...flags,
        text: name,
        label: label?.join(),
      }),
    },
  );

  agents
    .command('show')
    .description("show an agent's identity and addresses")
    .argument('<agent>', AGENT_REFERENCE)
    .addHelpText('after', examples('agent show billing'))
    .action(async (agent: string, _options, command) => {
      await printResult(command, await call('showAgent', { agent }), describeAgent);
    });

  agents
    .command('label')
    .description("change an agent's labels; calls under an agreement that it leaves are stopped")
    .argument('<agent>', AGENT_REFERENCE)
    .argument('<changes...>', 'KEY=VALUE to set a label, or KEY- to remove it', parseLabelChange)
    .addHelpText('after', examples('agent label helpdesk tier=front canary-'))
    .action(async (agent: string, changes: Record<string, string | null>, _options, command) => {
      const changed = Object.entries({
        ...(await call('showAgent', { agent })).labels,
        ...changes,
      });
      const labels = Object.fromEntries(changed.filter(([, value]) => value !== null));
      await printResult(command, await call('labelAgent', { agent, labels }), describeAgent);
    });

  addObserveCommand(agents);

  withReachRemovals(withRuntimeFlags(agents.command('refresh')))
    .description("read the runtime's card again, and sign the agent's card anew")
    .argument('<agent>', AGENT_REFERENCE)
    .addOption(disclosureOption())
    .option('--no-idempotent', 'withdraw that declaration')
    .option('--no-enforces-actions', 'withdraw that declaration')
    .option('--no-honours', 'it meets no obligation itself')
    .option('--dry-run', 'say what would change, and change nothing')
    .addHelpText(
      'after',
      examples('agent refresh billing', 'agent refresh billing --upstream http://127.0.0.1:9001'),
    )
    .action(refresh);
}

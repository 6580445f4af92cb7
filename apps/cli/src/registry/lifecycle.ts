import type { Command } from 'commander';
import { type Arguments, call } from '../admin/client.ts';
import { printResult } from '../output/print.ts';
import { AGENT_REFERENCE, examples, parseKeyword, repeatable } from '../usage.ts';
import { describeChanged } from './describe.ts';

type Move = Arguments<'setAgentStatus'>;

interface Options extends Pick<Move, 'basis' | 'successor'> {
  reason?: string;
  effect?: Move['historicalEffect'];
  restriction?: string[];
}

const CHANGES = [
  ['suspend', 'stop calls to and from an agent until it is restored'],
  ['restore', "lift an agent's suspension"],
  ['revoke', "withdraw an agent's authority; only `restore --basis` gives it back"],
  ['retire', 'take an agent out of service for good'],
] as const;

function detailsOf({
  reason,
  effect,
  restriction,
  ...rest
}: Options): Omit<Move, 'agent' | 'status'> {
  return { ...rest, reasonCode: reason, historicalEffect: effect, restrictions: restriction };
}

export function addLifecycleCommands(registry: Command): void {
  const transition = (name: string, description: string): Command =>
    registry
      .command(name)
      .description(description)
      .argument('<agent>', AGENT_REFERENCE)
      .option('--reason <code>', 'a short code, which its event shows')
      .option('--basis <text>', 'the ruling or evidence relied on')
      .option(
        '--effect <effect>',
        'on the past: retroactive, governance_defined, or indeterminate if its start is unknown',
        parseKeyword,
      );

  for (const [change, description] of CHANGES) {
    transition(change, description)
      .addHelpText('after', examples(`registry ${change} billing`))
      .action(async (agent: string, options: Options, command) => {
        await printResult(
          command,
          await call(`${change}Agent`, { agent, ...detailsOf(options) }),
          describeChanged,
        );
      });
  }

  transition('set-status', 'make any move that the lifecycle table allows')
    .argument(
      '<status>',
      'such as restricted, quarantined, compromised or superseded',
      parseKeyword,
    )
    .option(
      '--restriction <text>',
      'inbound-only, outbound-only or your own (repeatable)',
      repeatable(String),
    )
    .option('--successor <agent>', 'the agent that supersedes it')
    .addHelpText(
      'after',
      examples(
        'registry set-status billing compromised --reason key_leaked --effect indeterminate',
        'registry set-status billing superseded --successor billing-2',
      ),
    )
    .action(async (agent: string, status: Move['status'], options: Options, command) => {
      await printResult(
        command,
        await call('setAgentStatus', { agent, status, ...detailsOf(options) }),
        describeChanged,
      );
    });

  registry
    .command('transfer')
    .description('give an agent to another publisher, which revokes its grants')
    .argument('<agent>', AGENT_REFERENCE)
    .requiredOption('--to <key-id>', "the id of the new publisher's API key")
    .option('--novate', 'keep its grants')
    .addHelpText(
      'after',
      examples('registry transfer agentreg:example.com:planner --to key_4f9a1c0e7b2d'),
    )
    .action(async (agent: string, { to, novate }: { to: string; novate?: boolean }, command) => {
      await printResult(
        command,
        await call('transferAgent', { agent, controller: to, novate }),
        (moved) => [
          `${moved.agent_id} is controlled by ${moved.controller}.`,
          ...moved.revoked.map((id) => `The grant ${id} is revoked.`),
        ],
      );
    });
}

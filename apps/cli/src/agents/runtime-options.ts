import { type Command, Option } from 'commander';
import type { Arguments } from '../admin/client.ts';
import { repeatable } from '../usage.ts';
import { type ReachFlags, reachOf, withReachFlags } from './reach-options.ts';

type Runtime = Omit<Arguments<'refreshAgent'>, 'agent'>;

export interface RuntimeFlags
  extends
    ReachFlags,
    Pick<Runtime, 'upstream' | 'webhook' | 'worker' | 'idempotent' | 'enforcesActions'> {
  honours?: string[] | false;
}

/** What `agent add` and `agent refresh` share. */
export function withRuntimeFlags(command: Command): Command {
  const upstream = new Option('--upstream <url>', "an A2A agent's base, endpoint or card URL");
  const webhook = new Option('--webhook <url>', 'a URL that takes ARP request messages');
  command
    .addOption(upstream.conflicts(['webhook', 'worker']))
    .addOption(webhook.conflicts('worker'))
    .option('--worker', 'workers fetch its tasks from the gateway');
  return withReachFlags(command)
    .option('--idempotent', 'a message that it may have received can be sent again')
    .option('--enforces-actions', 'it does only the action that the statement names')
    .option(
      '--honours <type>',
      'an obligation that it meets itself; repeatable',
      repeatable(String),
    );
}

export async function runtimeOf(flags: RuntimeFlags): Promise<Runtime> {
  const { upstream, webhook, worker, idempotent, enforcesActions, honours } = flags;
  const obligations = honours === false ? [] : honours;
  return {
    upstream,
    webhook,
    worker,
    idempotent,
    enforcesActions,
    obligations,
    ...(await reachOf(flags)),
  };
}

import { type Command, Option } from 'commander';
import type { Arguments } from '../admin/client.ts';
import { readCredentialFile } from '../credential-file.ts';
import { repeatable } from '../usage.ts';

type Runtime = Omit<Arguments<'refreshAgent'>, 'agent'>;

export interface RuntimeFlags extends Omit<Runtime, 'credential' | 'obligations'> {
  credentialFile?: string | false;
  honours?: string[] | false;
}

/** What `agent add` and `agent refresh` share. */
export function withRuntimeFlags(command: Command): Command {
  const upstream = new Option('--upstream <url>', "an A2A agent's base, endpoint or card URL");
  const webhook = new Option('--webhook <url>', 'a URL that takes ARP request messages');
  return command
    .addOption(upstream.conflicts(['webhook', 'worker']))
    .addOption(webhook.conflicts('worker'))
    .option('--worker', 'workers fetch its tasks from the gateway')
    .option('--credential-file <file>', 'holds the secret that the runtime asks for')
    .option('--credential-header <name>', "default: as the runtime's card says, or a bearer")
    .option('--idempotent', 'a message that it may have received can be sent again')
    .option('--enforces-actions', 'it does only the action that the statement names')
    .option(
      '--honours <type>',
      'an obligation that it meets itself; repeatable',
      repeatable(String),
    );
}

export async function runtimeOf({
  credentialFile: file,
  honours,
  ...rest
}: RuntimeFlags): Promise<Runtime> {
  return {
    ...rest,
    credential: file === false ? null : file === undefined ? file : await readCredentialFile(file),
    obligations: honours === false ? [] : honours,
  };
}

import { type Command, Option } from 'commander';
import { call } from '../admin/client.ts';
import { printResult } from '../output/print.ts';
import { parseExpiry, parseSeconds } from '../pairing/expiry.ts';
import { AGENT_REFERENCE, examples, UsageError } from '../usage.ts';
import { describeKey, describeKeys } from './describe.ts';
import { rotateAllKeys, rotateGatewayKeys } from './gateway-keys.ts';
import { addRewrapCommand } from './master-key.ts';

const CREATE_EXAMPLE = 'key create --out owner.pem';

interface RotateOptions {
  overlap?: number;
  key?: string;
  toGateway?: boolean;
  gateway?: boolean;
  all?: boolean;
  owner?: string;
  oldKey?: string;
  dryRun?: boolean;
  compromised?: boolean;
}

async function rotate(
  agent: string | undefined,
  options: RotateOptions,
  command: Command,
): Promise<void> {
  const { owner, gateway, all, compromised } = options;
  if ([agent, owner, gateway, all].filter((chosen) => chosen !== undefined).length !== 1)
    throw new UsageError('Say whose key to replace: one agent, --owner, --gateway or --all.');
  if (owner !== undefined)
    return (await import('./owner-key.ts')).rotateOwnerKey(owner, options, command);
  if (options.dryRun || options.oldKey !== undefined)
    throw new UsageError('--dry-run and --old-key go with --owner.');
  const overlap = compromised ? 0 : options.overlap;
  if (agent !== undefined) return rotateAgent(agent, { ...options, overlap }, command);
  return all
    ? rotateAllKeys({ compromised, overlapSeconds: overlap }, command)
    : rotateGatewayKeys(overlap, command);
}

async function rotateAgent(agent: string, options: RotateOptions, command: Command): Promise<void> {
  const [{ readKeyFile }, { signIdentity }] = await Promise.all([
    import('./key-file.ts'),
    import('./signing.ts'),
  ]);
  const key = options.key === undefined ? undefined : await readKeyFile(options.key);
  const to = options.toGateway ? 'gateway' : key?.did;
  const rotated = await call('rotateAgentKey', { agent, to, overlapSeconds: options.overlap });
  await printResult(command, key ? await signIdentity(rotated, key) : rotated, describeKeys);
}

export function addKeyCommands(program: Command): void {
  const keys = program
    .command('key')
    .description("hold your own keys, and replace the gateway's")
    .addHelpText('after', examples(CREATE_EXAMPLE, 'key rotate billing'));

  keys
    .command('create')
    .description('make a key that only you hold; its DID is an identity that needs no gateway')
    .requiredOption('--out <file>', 'where to write it; an existing file is left alone')
    .addHelpText('after', examples(CREATE_EXAMPLE))
    .action(async ({ out }: { out: string }, command) => {
      const { did, fingerprint } = await (await import('./key-file.ts')).createKeyFile(out);
      await printResult(command, { did, fingerprint }, (key) => [
        `Wrote ${out}. Keep it secret, and keep a copy: it cannot be recovered.`,
        '',
        ...describeKey(key),
      ]);
    });

  keys
    .command('show')
    .description("print a key file's DID and fingerprint")
    .argument('<file>', 'an Ed25519 key in PEM')
    .addHelpText('after', examples('key show owner.pem'))
    .action(async (file: string, _options, command) => {
      const { did, fingerprint } = await (await import('./key-file.ts')).readKeyFile(file);
      await printResult(command, { did, fingerprint }, describeKey);
    });

  keys
    .command('list')
    .description("list an agent's keys and its owner's, with their fingerprints")
    .argument('<agent>', AGENT_REFERENCE)
    .addHelpText('after', examples('key list billing'))
    .action(async (agent: string, _options, command) => {
      await printResult(command, await call('showAgentKeys', { agent }), describeKeys);
    });

  keys
    .command('sign')
    .description("sign an agent's card with its key, or its representation with its owner's")
    .argument('<agent>', AGENT_REFERENCE)
    .requiredOption('--key <file>', 'the key that you hold')
    .option('--expires <when>', 'when the representation runs out (default: 1y)', (text) =>
      parseExpiry(text, Date.now()),
    )
    .addHelpText('after', examples('key sign billing --key owner.pem'))
    .action(async (agent: string, options: { key: string; expires?: string }, command) => {
      const [{ readKeyFile }, { signIdentity }] = await Promise.all([
        import('./key-file.ts'),
        import('./signing.ts'),
      ]);
      const key = await readKeyFile(options.key);
      const signed = await signIdentity(
        await call('showAgentKeys', { agent }),
        key,
        options.expires,
      );
      await printResult(command, signed, describeKeys);
    });

  keys
    .command('rotate')
    .description(
      "replace an agent's or an owner's key, or the gateway's; names and URLs stay as they are",
    )
    .argument('[agent]', AGENT_REFERENCE)
    .addOption(
      new Option('--owner <name>', "an owner's key; its agents' terms are signed again").conflicts(
        'overlap',
      ),
    )
    .option('--dry-run', "with --owner: only list what names the owner's DID")
    .addOption(
      new Option(
        '--old-key <file>',
        'with --owner: the key that you held, to vouch for the new one',
      ).conflicts('compromised'),
    )
    .addOption(
      new Option('--gateway', 'the keys that sign statements and registry records').conflicts([
        'key',
        'toGateway',
      ]),
    )
    .addOption(
      new Option('--all', 'every key that the gateway holds').conflicts(['key', 'toGateway']),
    )
    .addOption(
      new Option(
        '--compromised',
        'the old key is stolen: it ends now, and vouches for nothing',
      ).conflicts('overlap'),
    )
    .option(
      '--overlap <duration>',
      'how long the old key stays valid; 0 if it has leaked (default: 24h)',
      parseSeconds,
    )
    .option('--key <file>', 'a new key that you hold; it signs the card at once')
    .addOption(
      new Option('--to-gateway', 'have the gateway make and hold the new key').conflicts('key'),
    )
    .addHelpText(
      'after',
      examples(
        'key rotate billing',
        'key rotate billing --overlap 0',
        'key rotate --owner finance',
        'key rotate --all --compromised',
      ),
    )
    .action(rotate);

  addRewrapCommand(keys);
}

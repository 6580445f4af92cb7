import { type Command, Option } from 'commander';
import { call } from '../admin/client.ts';
import { printResult } from '../output/print.ts';
import { formatTime } from '../output/text.ts';
import { parseSeconds } from '../pairing/expiry.ts';
import { AGENT_REFERENCE, examples, UsageError } from '../usage.ts';

interface Flags {
  for?: number;
  from?: string[];
  perMinute?: number;
  off?: boolean;
}

const parseRanges = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(/[\s,]+/).filter(Boolean),
];

async function observe(agent: string, flags: Flags, command: Command): Promise<void> {
  const { for: seconds, from, perMinute, off } = flags;
  if (off) {
    return printResult(command, await call('stopObserving', { agent }), () => [
      `Every call to ${agent} needs a connection.`,
    ]);
  }
  if (seconds === undefined) throw new UsageError('Give --for, such as --for 14d, or else --off.');
  const observed = await call('observeAgent', { agent, seconds, from, perMinute });
  await printResult(command, observed, () => [
    `Until ${formatTime(observed.until)}, ${agent} is given calls that have no connection.`,
    `Those with no credential are taken from: ${observed.from.join(', ')}.`,
    '',
    'To see them, and then to write their rules:',
    `  handfast audit list --observed --agent ${agent}`,
    '  handfast agreement suggest',
  ]);
}

export function addObserveCommand(agents: Command): void {
  agents
    .command('observe')
    .description('for a time, deliver and record the calls that lack a credential or a connection')
    .argument('<agent>', AGENT_REFERENCE)
    .option('--for <duration>', 'such as 14d, and at most 90d', parseSeconds)
    .option(
      '--from <cidr>',
      'where calls with no credential may come from; repeatable (default: loopback and private)',
      parseRanges,
    )
    .option('--per-minute <n>', 'how many of those to take from one address (default: 600)', Number)
    .addOption(new Option('--off', 'enforce again now').conflicts(['for', 'from', 'perMinute']))
    .addHelpText(
      'after',
      examples('agent observe billing --for 14d', 'agent observe billing --off'),
    )
    .action(observe);
}

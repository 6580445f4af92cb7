import type { Connection, Renew } from '@handfast/contracts';
import type { Command } from 'commander';
import { call } from '../admin/client.ts';
import { asList } from '../admin/list-command.ts';
import { describeUsage } from '../obligations/describe.ts';
import { printResult } from '../output/print.ts';
import { parseExpiry, parseSeconds } from '../pairing/expiry.ts';
import { examples, parseKeyword, UsageError } from '../usage.ts';
import {
  describeChanged,
  describeConnection,
  describeConnections,
  describeRenewal,
  describeRotated,
} from './describe.ts';

const CHANGES = [
  ['suspend', 'suspended', 'stop calls on a connection until it is resumed'],
  ['resume', 'active', 'allow calls on a suspended connection again'],
  ['revoke', 'revoked', 'end a connection for good, or withdraw its invitation'],
] as const;

type ListFlags = {
  agent?: string;
  search?: string;
  agreement?: string;
  line?: string;
  status?: Connection['status'];
  expiring?: string;
};

interface AloneFlags {
  key?: string;
  peer?: string;
}

async function changeAlone(
  connectionId: string,
  state: (typeof CHANGES)[number][1],
  { key, peer }: AloneFlags,
  command: Command,
): Promise<void> {
  if (!key || !peer) throw new UsageError('Without a gateway, give both --key and --peer.');
  const [{ readKeyFile }, { notify }] = await Promise.all([
    import('../keys/key-file.ts'),
    import('../pairing/alone.ts'),
  ]);
  await notify({ connection_id: connectionId, to: peer.trim(), state }, await readKeyFile(key));
  await printResult(command, { connectionId, status: state }, () => [
    `The peer's gateway has acknowledged that ${connectionId} is ${state} on your side.`,
  ]);
}

export function addConnectionCommands(program: Command): void {
  const connections = program
    .command('connection')
    .description('look up, renew, suspend and end connections')
    .addHelpText('after', examples('connection list', 'connection suspend "$CONNECTION_ID"'));

  const commandWithId = (name: string, description: string): Command =>
    connections
      .command(name)
      .description(description)
      .argument('<id>', "the connection's id, as `connection list` shows it")
      .addHelpText('after', examples(`connection ${name} "$CONNECTION_ID"`));

  asList(
    connections
      .command('list')
      .description('list the connections, newest first')
      .option('--agent <agent>', 'only those in which this agent calls or is called')
      .option('--search <text>', 'only those with this in an agent, the purpose or the id')
      .option('--agreement <name>', 'only those that were signed from this agreement')
      .option('--line <id>', 'only this connection, what it renews and what renews it')
      .option(
        '--status <status>',
        'proposed, active, suspended, revoked, declined or expired',
        parseKeyword,
      )
      .option(
        '--expiring <when>',
        'only those that will expire within a duration, or before a date, soonest first',
        (text) => parseExpiry(text, Date.now()),
      )
      .addHelpText(
        'after',
        examples('connection list', 'connection list --agent billing --expiring 7d'),
      ),
    'listConnections',
    describeConnections,
    { request: ({ expiring, ...filters }: ListFlags) => ({ ...filters, expiresBefore: expiring }) },
  );

  commandWithId('show', 'show a connection and its terms').action(
    async (connectionId: string, _options, command) => {
      const connection = await call('showConnection', { connectionId });
      await printResult(command, connection, describeConnection);
    },
  );

  commandWithId('usage', 'show how much of its quotas a connection has used').action(
    async (connectionId: string, _options, command) => {
      await printResult(command, await call('connectionUsage', { connectionId }), describeUsage);
    },
  );

  commandWithId('token', "print a connection's bearer alone; the disclosure is recorded").action(
    async (connectionId: string, _options, command) => {
      const disclosed = await call('connectionToken', { connectionId });
      await printResult(command, disclosed, ({ bearer }) => [bearer]);
    },
  );

  commandWithId('invitation', "print a proposed connection's invitation again").action(
    async (connectionId: string, _options, command) => {
      const disclosed = await call('connectionInvitation', { connectionId });
      await printResult(command, disclosed, ({ invitation }) => [invitation]);
    },
  );

  commandWithId(
    'reinstate',
    "let agreements apply again to a stopped connection's two agents",
  ).action(async (connectionId: string, _options, command) => {
    const connection = await call('reinstateConnection', { connectionId });
    await printResult(command, connection, ({ audience, subject }) => [
      `Agreements apply again to calls from ${audience} to ${subject}.`,
    ]);
  });
  commandWithId('rotate', 'replace a leaked bearer on the same terms; the work goes on')
    .option(
      '--overlap <duration>',
      'how long the old bearer goes on working (default: 0)',
      parseSeconds,
    )
    .action(async (connectionId: string, { overlap }: { overlap?: number }, command) => {
      const rotated = await call('rotateConnection', { connectionId, overlapSeconds: overlap });
      await printResult(command, rotated, describeRotated);
    });

  connections
    .command('renewal')
    .description("say whether a connection renews itself, or accepts its partner's renewals")
    .argument('<id>', "the connection's id, as `connection list` shows it")
    .argument('<renew>', 'auto or manual', parseKeyword)
    .option(
      '--overlap <duration>',
      'how long each old bearer goes on working (default: until it expires)',
      parseSeconds,
    )
    .addHelpText('after', examples('connection renewal "$CONNECTION_ID" auto --overlap 24h'))
    .action(
      async (connectionId: string, renew: Renew, { overlap }: { overlap?: number }, command) => {
        const set = await call('setRenewal', { connectionId, renew, overlapSeconds: overlap });
        await printResult(command, set, (connection) => [
          `${connection.connectionId} ${describeRenewal(connection)}.`,
        ]);
      },
    );

  for (const [change, state, description] of CHANGES) {
    commandWithId(change, description)
      .option('--key <file>', 'your key, if you have no gateway')
      .option('--peer <did>', 'with --key: the agent that the connection lets you call')
      .action(async (connectionId: string, flags: AloneFlags, command) => {
        if (flags.key ?? flags.peer) return changeAlone(connectionId.trim(), state, flags, command);
        const changed = await call(`${change}Connection`, { connectionId });
        await printResult(command, changed, describeChanged);
      });
  }
}

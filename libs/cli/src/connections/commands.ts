import type { Command } from 'commander';
import { call } from '../admin/client.ts';
import { cursorOption, limitOption, type PagingOptions, readPages } from '../admin/paging.ts';
import { printResult } from '../output/print.ts';
import { examples } from '../usage.ts';
import { describeChanged, describeConnection, describeConnections } from './describe.ts';

const CHANGES = [
  ['suspend', 'stop calls on a connection until it is resumed'],
  ['resume', 'allow calls on a suspended connection again'],
  ['revoke', 'end a connection for good, or withdraw its invitation'],
] as const;

export function addConnectionCommands(program: Command): void {
  const connections = program
    .command('connection')
    .description('look up, suspend and end connections')
    .addHelpText('after', examples('connection list', 'connection suspend "$CONNECTION_ID"'));

  const commandWithId = (name: string, description: string): Command =>
    connections
      .command(name)
      .description(description)
      .argument('<id>', "the connection's id, as `connection list` shows it")
      .addHelpText('after', examples(`connection ${name} "$CONNECTION_ID"`));

  connections
    .command('list')
    .description('list the connections, newest first')
    .addOption(limitOption())
    .addOption(cursorOption())
    .addHelpText('after', examples('connection list'))
    .action(async (options: PagingOptions, command) => {
      const page = await readPages(options, (request) => call('listConnections', request));
      await printResult(command, page, describeConnections);
    });

  commandWithId('show', 'show a connection and its terms').action(
    async (connectionId: string, _options, command) => {
      const connection = await call('showConnection', { connectionId });
      await printResult(command, connection, describeConnection);
    },
  );

  commandWithId('token', "print a connection's bearer alone; the disclosure is recorded").action(
    async (connectionId: string, _options, command) => {
      const disclosed = await call('connectionToken', { connectionId });
      await printResult(command, disclosed, ({ bearer }) => [bearer]);
    },
  );

  for (const [change, description] of CHANGES) {
    commandWithId(change, description).action(async (connectionId: string, _options, command) => {
      const changed = await call(`${change}Connection`, { connectionId });
      await printResult(command, changed, describeChanged);
    });
  }
}

import type { Command } from 'commander';
import { call, type Output } from '../admin/client.ts';
import { asList } from '../admin/list-command.ts';
import { describePage } from '../admin/paging.ts';
import { printResult } from '../output/print.ts';
import { fields } from '../output/table.ts';
import { formatTime } from '../output/text.ts';
import { AGENT_REFERENCE, examples, parseKeyword } from '../usage.ts';

type Runtime = Output<'showRuntime'>;

const COLUMNS: Record<string, (runtime: Runtime) => string> = {
  Agent: ({ name }) => name,
  Kind: ({ kind }) => kind,
  Status: ({ status, failure }) => (failure ? `${status} (${failure})` : status),
  Running: ({ running }) => `${running}`,
  Waiting: ({ waiting }) => `${waiting}`,
  'Last contact': ({ lastContactAt }) => (lastContactAt ? formatTime(lastContactAt) : 'never'),
};

export function addRuntimeCommands(program: Command): void {
  const runtimes = program
    .command('runtime')
    .description('see how the programs behind hosted agents are doing')
    .addHelpText('after', examples('runtime list'));

  asList(
    runtimes
      .command('list')
      .description('list the runtimes, with their health')
      .option('--kind <kind>', 'a2a, webhook or worker', parseKeyword)
      .option('--status <status>', 'healthy, failing, offline or unknown', parseKeyword)
      .addHelpText('after', examples('runtime list --status failing')),
    'listRuntimes',
    (page) =>
      describePage(page, {
        headers: Object.keys(COLUMNS).map((name) => name.toUpperCase()),
        row: (runtime) => Object.values(COLUMNS).map((cell) => cell(runtime)),
        empty: 'There are no such runtimes.',
      }),
  );

  runtimes
    .command('show')
    .description("show the health of an agent's runtime")
    .argument('<agent>', AGENT_REFERENCE)
    .addHelpText('after', examples('runtime show billing'))
    .action(async (agent: string, _options, command) => {
      await printResult(command, await call('showRuntime', { agent }), (runtime) =>
        fields(
          Object.fromEntries(Object.entries(COLUMNS).map(([name, cell]) => [name, cell(runtime)])),
        ),
      );
    });
}

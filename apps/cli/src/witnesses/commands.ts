import type { Witness } from '@handfast/contracts';
import type { Command } from 'commander';
import { call } from '../admin/client.ts';
import { describePage } from '../admin/paging.ts';
import { printResult } from '../output/print.ts';
import { formatTime } from '../output/text.ts';
import { examples } from '../usage.ts';
import { addLogCommands } from './log-commands.ts';

const ADD_EXAMPLE = 'witness add https://witness.example.org --key witness.key';

async function list(_options: object, command: Command): Promise<void> {
  await printResult(command, await call('listWitnesses', {}), (page) =>
    describePage<Witness>(page, {
      headers: ['NAME', 'RECORDS', 'COSIGNED', 'KEY', 'PROBLEM'],
      row: ({ name, size, cosignedAt, key, problem }) => [
        name,
        `${size}`,
        cosignedAt ? formatTime(cosignedAt) : 'never',
        key,
        problem ?? '',
      ],
      empty: 'Nobody cosigns this ledger. Pair with another Handfast, or add a witness.',
    }),
  );
}

async function add(url: string, options: { key: string }, command: Command): Promise<void> {
  const { witnessKeyTextOf } = await import('../audit/files.ts');
  const added = await call('addWitness', {
    url,
    key: await witnessKeyTextOf(options.key, '--key'),
  });
  await printResult(command, added, ({ name }) => [
    `Checkpoints now go to ${name}. Its operator needs the key that \`handfast audit key\` prints.`,
  ]);
}

export function addWitnessCommands(program: Command): void {
  const witness = program
    .command('witness')
    .description('have others cosign this ledger, and cosign theirs, so that a rewrite shows')
    .addHelpText('after', examples('witness list', 'witness logs', ADD_EXAMPLE));

  witness
    .command('key')
    .description("print the public key that verifies this gateway's cosignatures")
    .addHelpText('after', examples('witness key > witness.key'))
    .action(async (_options, command: Command) =>
      printResult(command, await call('showWitnessKey', {}), ({ key }) => [key]),
    );

  witness
    .command('rotate-key')
    .description('replace that key; partners follow, and others must be given the new one')
    .addHelpText('after', examples('witness rotate-key'))
    .action(async (_options, command: Command) => {
      await call('rotateWitnessKey', {});
      await printResult(command, await call('showWitnessKey', {}), ({ key }) => [key]);
    });

  witness
    .command('list')
    .description('list those who cosign this ledger')
    .addHelpText('after', examples('witness list'))
    .action(list);

  witness
    .command('add')
    .description('have a C2SP witness cosign this ledger')
    .argument('<url>', "the witness's submission prefix, or a gateway's public URL")
    .requiredOption('--key <key>', "the witness's key, or a file that holds it")
    .addHelpText('after', examples(ADD_EXAMPLE))
    .action(add);

  witness
    .command('remove')
    .description('stop sending checkpoints to a witness')
    .argument('<witness>', 'its name, key or URL')
    .addHelpText('after', examples('witness remove witness.example.org'))
    .action(async (given: string, _options, command: Command) =>
      printResult(command, await call('removeWitness', { witness: given }), ({ name }) => [
        `Checkpoints no longer go to ${name}.`,
      ]),
    );

  addLogCommands(witness);
}

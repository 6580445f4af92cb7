import type { ListedScope, Page } from '@handfast/contracts';
import type { Command } from 'commander';
import { call, type Output } from '../admin/client.ts';
import { asList } from '../admin/list-command.ts';
import { describePage } from '../admin/paging.ts';
import { readDocumentFile } from '../document-file.ts';
import { printResult } from '../output/print.ts';
import { columns, fields } from '../output/table.ts';
import { indented } from '../output/text.ts';
import { examples } from '../usage.ts';

function describeList(page: Page<ListedScope>): string[] {
  return describePage(page, {
    headers: ['ID', 'RISK', 'LABEL', 'PARAMETERS'],
    row: ({ id, risk, label, parameters }) => [
      id,
      risk,
      label,
      parameters.map(({ name }) => name).join(', ') || '-',
    ],
    empty: 'There are no such scopes.',
  });
}

function describeScope(scope: ListedScope): string[] {
  const parameters = scope.parameters.map(
    ({ name, type, required, default: given, validation = '' }) => [
      name,
      type,
      given === undefined ? (required ? 'required' : 'optional') : JSON.stringify(given),
      [validation].flat().join(', '),
    ],
  );
  return [
    ...fields({
      Scope: `${scope.id} (${scope.builtIn ? 'built in' : 'imported'}, ${scope.risk} risk)`,
      Description: scope.description,
      Implies: scope.implies.join(', '),
      'Conflicts with': scope.conflicts_with.join(', '),
      Obligations: scope.obligations_forced.map(({ type }) => type).join(', '),
      Caution: scope.restsOnClaims ? 'Its rules test what the caller says of its call.' : undefined,
    }),
    ...(parameters.length > 0
      ? ['', ...columns([['PARAMETER', 'TYPE', 'DEFAULT', 'ALLOWED'], ...parameters])]
      : []),
    '',
    ...indented(scope.cedar_template.trimEnd()),
  ];
}

function describeImport({ added, changed, unchanged }: Output<'importScopes'>): string[] {
  return [
    `Scopes added: ${added.length}. Changed: ${changed.length}. Unchanged: ${unchanged.length}.`,
  ];
}

export function addScopeCommands(program: Command): void {
  const scopes = program
    .command('scope')
    .description('look up and import the scopes that a pairing can grant')
    .addHelpText('after', examples('scope list', 'scope show a2a.structured'));

  asList(
    scopes
      .command('list')
      .description('list the built-in and imported scopes')
      .option('--category <name>', 'only those of this category')
      .addHelpText('after', examples('scope list')),
    'listScopes',
    describeList,
  );

  scopes
    .command('show')
    .description('show a scope, its parameters and its Cedar')
    .argument('<id>', "the scope's id")
    .addHelpText('after', examples('scope show a2a.structured'))
    .action(async (id: string, _options, command: Command) => {
      await printResult(command, await call('showScope', { id }), describeScope);
    });

  scopes
    .command('import')
    .description('add the scopes of a catalog, replacing those with the same ids')
    .argument('<file>', "a catalog in ARP's format, as JSON or YAML")
    .addHelpText('after', examples('scope import scope-catalog.json'))
    .action(async (file: string, _options, command: Command) => {
      const catalog = await readDocumentFile(file, 'catalog', 'catalog_invalid');
      await printResult(command, await call('importScopes', { catalog }), describeImport);
    });

  scopes
    .command('remove')
    .description('remove an imported scope; signed terms stay as they are')
    .argument('<id>', "the scope's id")
    .addHelpText('after', examples('scope remove orders.read'))
    .action(async (id: string, _options, command: Command) => {
      await printResult(command, await call('removeScope', { id }), (gone) => [
        `Removed the scope ${gone.id}.`,
      ]);
    });
}

import type { BusService, RebuiltTable } from '@handfast/contracts';
import { SERVICE_NAMES } from '@handfast/host';
import { Argument, type Command } from 'commander';
import { call } from '../admin/client.ts';
import { printResult } from '../output/print.ts';
import { columns } from '../output/table.ts';
import { examples } from '../usage.ts';
import { countOf } from './options.ts';

const SERVICES = SERVICE_NAMES.filter((name) => name !== 'ingress');

async function rebuild(
  names: string[],
  { check = false }: { check?: boolean },
  command: Command,
): Promise<void> {
  const isWanted = (name: string): boolean =>
    names.length === 0 || names.includes('all') || names.includes(name);
  const tables: (RebuiltTable & { service: BusService })[] = [];
  for (const service of SERVICES.filter(isWanted)) {
    const rebuilt = await call('rebuild', { service, check });
    tables.push(...rebuilt.tables.map((table) => ({ service, ...table })));
  }
  const differing = tables.filter(({ missing, unexpected }) => missing + unexpected > 0).length;
  const remedy = check ? 'Run it again without --check to repair that.' : 'That is now repaired.';
  await printResult(command, { matched: differing === 0, tables }, () => [
    ...columns([
      ['SERVICE', 'TABLE', 'ROWS', 'MISSING', 'UNEXPECTED'],
      ...tables.map(({ service, table, rows, missing, unexpected }) =>
        [service, table, rows, missing, unexpected].map(String),
      ),
    ]),
    '',
    differing === 0
      ? 'Every table matches its log.'
      : `${countOf(differing, 'table')} differed from the log. ${remedy}`,
  ]);
  if (check && differing > 0) process.exitCode = 1;
}

export function addRebuildCommand(program: Command): void {
  program
    .command('rebuild')
    .description("make services' tables again from their logs, while they run")
    .addArgument(new Argument('[service...]', 'all, if none').choices([...SERVICES, 'all']))
    .option('--check', 'change nothing, and exit with 1 if a live table differs')
    .addHelpText('after', examples('rebuild --check', 'rebuild policy'))
    .action(rebuild);
}

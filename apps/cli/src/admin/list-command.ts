import type { Page } from '@handfast/contracts';
import type { Command } from 'commander';
import { print, printResult, wantsJson } from '../output/print.ts';
import { type Arguments, call, type Output, type RouteName } from './client.ts';
import { limitOption, type PagingOptions, readPages } from './paging.ts';

type ListRoute = {
  [Name in RouteName]: Output<Name> extends Page<unknown> ? Name : never;
}[RouteName];
type ItemOf<Name extends ListRoute> = Output<Name> extends Page<infer Item> ? Item : never;

interface Listing<Name extends ListRoute, Flags> {
  /** How many to list without `--limit`, if not all. */
  limit?: number;
  jsonLimit?: number;
  /** Only where the command's flags are not the route's arguments as they stand. */
  request?: (flags: Flags, ...operands: string[]) => Arguments<Name>;
  /** Goes to stderr even with `--json`, whose reader may look at the items alone. */
  warning?: (page: Output<Name>) => string | undefined;
}

/** Gives a command the options for paging, and the action that reads a route's pages and prints them. */
export function asList<Name extends ListRoute, Flags>(
  command: Command,
  route: Name,
  describe: (page: Page<ItemOf<Name>>) => string[],
  { limit, jsonLimit = limit, request, warning }: Listing<Name, Flags> = {},
): void {
  const withJson = jsonLimit === limit ? '' : `, or ${jsonLimit} with --json`;
  command
    .addOption(limitOption(`${limit ?? 'all'}${withJson}`))
    .option('--cursor <cursor>', 'go on from where an earlier list stopped')
    .action(async () => {
      const byDefault = wantsJson(command) ? jsonLimit : limit;
      const { limit: most = byDefault, cursor, ...flags } = command.opts<PagingOptions>();
      const filters = request?.(flags as Flags, ...command.args) ?? flags;
      const page = await readPages({ limit: most, cursor }, async (paging) => {
        const given = { ...filters, ...paging } as Arguments<Name>;
        return (await call(route, given)) as Page<ItemOf<Name>>;
      });
      await printResult(command, page, describe);
      const text = warning?.(page as Output<Name>);
      if (text) await print([`warning: ${text}`], process.stderr);
    });
}

import type { AuditItem } from '@handfast/contracts';
import type { Command } from 'commander';
import { call } from '../admin/client.ts';
import { cursorOption, limitOption, type PagingOptions, readPages } from '../admin/paging.ts';
import { printResult, wantsJson } from '../output/print.ts';
import { examples, parseKeyword } from '../usage.ts';
import { describeExplanation, describeRecords } from './describe.ts';

const DEFAULT_LIMIT = { people: 50, json: 1000 };
const EXPLAIN_EXAMPLE = 'audit explain "$RECORD_ID"';

interface ListOptions extends PagingOptions {
  connection?: string;
  kind?: AuditItem['kind'];
}

async function list(options: ListOptions, command: Command): Promise<void> {
  const { connection, kind, cursor } = options;
  const limit = options.limit ?? DEFAULT_LIMIT[wantsJson(command) ? 'json' : 'people'];
  const page = await readPages({ limit, cursor }, (request) =>
    call('listRecords', { connection, kind, ...request }),
  );
  await printResult(command, page, describeRecords);
}

async function explain(id: string, _options: object, command: Command): Promise<void> {
  const explanation = await call('explainDecision', { id });
  const { describeReason } = await import('@handfast/decision');
  await printResult(command, explanation, () =>
    describeExplanation(explanation, describeReason(explanation)),
  );
}

export function addAuditCommands(program: Command): void {
  const audit = program
    .command('audit')
    .description('read the record of decisions, outcomes and admin actions')
    .addHelpText('after', examples('audit list --kind decision', EXPLAIN_EXAMPLE));

  audit
    .command('list')
    .description('list the audit records, newest first')
    .option('--connection <id>', "only this connection's records")
    .option('--kind <kind>', 'only one of decision, count, outcome, admin, registry', parseKeyword)
    .addOption(limitOption(`${DEFAULT_LIMIT.people}, or ${DEFAULT_LIMIT.json} with --json`))
    .addOption(cursorOption())
    .addHelpText(
      'after',
      examples('audit list --kind decision', 'audit list --connection "$CONNECTION_ID" --json'),
    )
    .action(list);

  audit
    .command('explain')
    .description('show the rules and inputs behind a decision')
    .argument('<id>', "the decision's record id, from `audit list` or from a refused task")
    .addHelpText('after', examples(EXPLAIN_EXAMPLE))
    .action(explain);
}

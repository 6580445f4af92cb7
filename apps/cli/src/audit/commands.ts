import type { Command } from 'commander';
import { type Arguments, call } from '../admin/client.ts';
import { asList } from '../admin/list-command.ts';
import { printResult, wantsJson } from '../output/print.ts';
import { AGENT_REFERENCE, examples, parseKeyword } from '../usage.ts';
import { addArchiveCommands } from './archive-commands.ts';
import { describeExplanation, describeRecords } from './describe.ts';
import { addErasureCommands } from './erasure-commands.ts';
import { addExportCommands } from './export-commands.ts';
import { fromOption, untilOption } from './options.ts';
import { addRebuildCommand } from './rebuild-command.ts';
import { addSealingCommands } from './sealing-commands.ts';
import { describeSummary } from './summary.ts';

const EXPLAIN_EXAMPLE = 'audit explain "$RECORD_ID"';
const KINDS = 'decision, count, outcome, erasure, admin, registry, or read (listed only so)';

type ListOptions = Arguments<'listRecords'> & { actor?: string };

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
    .description('read, export, verify and erase the record of decisions and admin actions')
    .addHelpText(
      'after',
      examples('audit list --kind decision', EXPLAIN_EXAMPLE, 'audit export --out audit.jsonl'),
    );

  asList(
    audit
      .command('list')
      .description('list the audit records, newest first')
      .option('--connection <id>', "only this connection's records")
      .option('--agent <agent>', `only those of one agent and its connections: ${AGENT_REFERENCE}`)
      .option('--task <id>', "only this task's records")
      .option('--actor <actor>', "only what one API key or person did: the key's id, or as listed")
      .option('--with-bearers', 'and the calls and reads with each bearer since the actor got it')
      .option(
        '--source <address>',
        'only the decisions and reads from this IP address or CIDR range',
      )
      .option('--user <sub>', "only the decisions on one end user's calls")
      .option('--kind <kind>', `only one of ${KINDS}`, parseKeyword)
      .option('--decision <decision>', 'only allow, or only deny', parseKeyword)
      .option('--observed', 'only the calls that would be denied, were everything enforced')
      .option('--reason <code>', 'only those with this reason, such as policy_denied')
      .addOption(fromOption())
      .addOption(untilOption())
      .option('--partial', 'with --json too, list what the ledger has while a service is down')
      .addHelpText(
        'after',
        examples(
          'audit list --agent billing --decision deny --from 1h',
          'audit list --actor "$KEY_ID" --with-bearers',
          'audit list --connection "$CONNECTION_ID" --json',
        ),
      ),
    'listRecords',
    describeRecords,
    {
      limit: 50,
      jsonLimit: 1000,
      request: ({ actor, partial, ...filters }: ListOptions) => ({
        ...filters,
        by: actor,
        // A person reads the warning. A program may take a list for complete, so it must ask.
        partial: partial ?? !wantsJson(audit),
      }),
      warning: ({ incomplete }) => incomplete?.message,
    },
  );

  audit
    .command('explain')
    .description('show the rules and inputs behind a decision')
    .argument('<id>', "the decision's record id, from `audit list` or from a refused task")
    .addHelpText('after', examples(EXPLAIN_EXAMPLE))
    .action(explain);

  audit
    .command('summary')
    .description('count calls, denials and outcomes, by default over the last day')
    .addOption(fromOption())
    .addOption(untilOption())
    .option('--by <what>', 'break the calls down by owner, or by caller', parseKeyword)
    .addHelpText(
      'after',
      examples('audit summary --from 7d', 'audit summary --from 1h --by caller'),
    )
    .action(async (range: Arguments<'summarise'>, command: Command) =>
      printResult(command, await call('summarise', range), describeSummary),
    );

  addExportCommands(audit);
  addArchiveCommands(audit);
  addSealingCommands(audit);
  addErasureCommands(audit);
  addRebuildCommand(program);
}

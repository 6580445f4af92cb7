import type { DraftEffect } from '@handfast/contracts';
import type { Command } from 'commander';
import { type Arguments, call } from '../admin/client.ts';
import { limitOption } from '../admin/paging.ts';
import { printResult } from '../output/print.ts';
import { columns } from '../output/table.ts';
import { formatTime, indented } from '../output/text.ts';
import { readPolicyFile } from '../pairing/policy-file.ts';
import { AGENT_REFERENCE, examples, parseKeyword } from '../usage.ts';
import { countOf, fromOption, untilOption } from '../audit/options.ts';

const EXAMPLES = examples(
  'policy diff no-refunds.cedar --from 7d',
  'policy diff terms.cedar --connection "$CONNECTION_ID"',
);

function describeEffect(effect: DraftEffect): string[] {
  const { kind, calls, newlyDenied, newlyAllowed, erased, undecidable, changes } = effect;
  const rows = changes.map(({ caller, callee, was, becomes, rule, ...change }) => [
    caller,
    callee,
    `${change.calls}`,
    was.decision === 'allow' ? 'allow' : was.reason,
    becomes.decision === 'allow' ? 'allow' : becomes.reason,
    rule?.id ?? '-',
    change.example,
  ]);
  const headers = ['CALLER', 'CALLEE', 'CALLS', 'WAS', 'BECOMES', 'RULE', 'LATEST RECORD'];
  const rules = new Map(changes.flatMap(({ rule }) => (rule ? [[rule.id, rule.text]] : [])));
  const role = kind === 'policy' ? "a connection's policy" : 'a guardrail';
  return [
    `Of ${countOf(calls, 'recorded call')}, the draft as ${role} would newly deny ${newlyDenied} and newly allow ${newlyAllowed}.`,
    ...(effect.failing > 0
      ? [`It would deny ${effect.failing} of those because a rule cannot be evaluated on them.`]
      : []),
    ...(erased > 0 ? [`It could not be tried on ${erased} whose inputs are erased.`] : []),
    ...(undecidable > 0
      ? [`It could not be tried on ${undecidable} whose records lack a value or counter.`]
      : []),
    ...(effect.more ? ['There are earlier calls: raise --limit to try those too.'] : []),
    ...(effect.archivedThrough
      ? [
          `It could not be tried on calls up to ${formatTime(effect.archivedThrough)}, which have been archived.`,
        ]
      : []),
    ...(rows.length > 0 ? ['', ...columns([headers, ...rows])] : []),
    ...[...rules].flatMap(([id, text]) => ['', `${id}:`, ...indented(text)]),
  ];
}

export function addDiffCommand(policy: Command): void {
  policy
    .command('diff')
    .description('show which recorded calls a draft would have decided differently')
    .argument('<draft>', "a Cedar file: a guardrail, or with a permit, a connection's policy")
    .option('--kind <kind>', 'take the draft as a guardrail, or as a policy', parseKeyword)
    .option('--replaces <name>', 'the guardrail that the draft would replace')
    .option('--guards <agent>', 'the one agent that the draft would guard')
    .option(
      '--against <what>',
      "compare with each call's record (the default), or with the current guardrails",
      parseKeyword,
    )
    .option('--connection <id>', "only this connection's calls")
    .option('--agent <agent>', `only calls to one agent: ${AGENT_REFERENCE}`)
    .addOption(fromOption())
    .addOption(untilOption())
    .addOption(limitOption('the latest 10000'))
    .addHelpText('after', EXAMPLES)
    .action(async (path: string, query: Omit<Arguments<'tryDraft'>, 'source'>, command) => {
      const effect = await call('tryDraft', { ...query, source: await readPolicyFile(path) });
      await printResult(command, effect, describeEffect);
    });
}

import { type Command, InvalidArgumentError } from 'commander';
import { type Arguments, call } from '../admin/client.ts';
import { asList } from '../admin/list-command.ts';
import { printWarnings } from '../agents/warnings.ts';
import { printResult } from '../output/print.ts';
import { parseExpiry } from '../pairing/expiry.ts';
import { AGENT_REFERENCE, examples, parseKeyword, repeatable } from '../usage.ts';
import { describeEvaluation, describeGrant, describeGrants, describeReceipt } from './describe.ts';
import { grantOf, type GrantOptions } from './grant-options.ts';
import { addRecognitionCommands } from './recognition.ts';

const GRANT_ID = 'urn:uuid:0199c5a2-7c1e-7b52-9d0e-3f6a1b2c4d5e';
const CHANGES = [
  ['suspend', 'stop a grant, and all that derive from it, until it is restored'],
  ['restore', "lift a grant's suspension"],
  ['revoke', 'end a grant, and all that derive from it, for good'],
] as const;

function parseAmount(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text.trim())) return Number(text);
  throw new InvalidArgumentError('Give a number with no separators or symbol, such as 1500.50.');
}

function addGrantCommands(authority: Command): void {
  const many = repeatable(String);
  authority
    .command('grant')
    .description('record that an agent may act for a principal')
    .option('--principal <did>', 'for whom it acts')
    .requiredOption('--agent <agent>', AGENT_REFERENCE)
    .requiredOption(
      '--action <action...>',
      'what it may do; a2a.call is any call through the gateway',
    )
    .option('--resource <resource>', 'only on this (repeatable)', many)
    .option('--purpose <purpose>', 'only for this (repeatable)', many)
    .option('--jurisdiction <code>', 'only here (repeatable)', many)
    .option('--prohibit <action>', 'never this (repeatable)', many)
    .option('--per-transaction <amount>', 'the most for one action', parseAmount)
    .option('--aggregate <amount>', "ARPA's aggregate limit, compared with one amount", parseAmount)
    .option('--currency <code>', 'of the limits')
    .option(
      '--approval-above <amount>',
      'a greater amount is allowed only with approval',
      parseAmount,
    )
    .option('--approver <name>', 'whose approval that is', 'principal')
    .option('--delegation <mode>', 'delegable_once or delegable_within_scope', parseKeyword)
    .option('--delegate <agent>', 'let it be delegated to this agent (repeatable)', many)
    .option('--parent <grant-id>', 'delegate part of this grant')
    .option(
      '--expires <when>',
      "a duration or a date (default: 30d, or the parent's end)",
      (text) => parseExpiry(text, Date.now()),
    )
    .addHelpText(
      'after',
      examples(
        'authority grant --principal did:web:acme.example --agent buyer --action purchase.submit --per-transaction 500',
        `authority grant --parent ${GRANT_ID} --agent helper --action purchase.submit --expires 1h`,
      ),
    )
    .action(async (options: GrantOptions, command) => {
      const grant = await call('issueGrant', grantOf(options));
      await printResult(command, grant, describeGrant);
      await printWarnings(command, grant.warnings);
    });

  asList(
    authority
      .command('list')
      .description('list grants, newest first')
      .option('--agent <agent>', 'held by this agent')
      .option('--principal <did>', 'given by this principal')
      .option('--status <status>', 'active, suspended or revoked', parseKeyword)
      .addHelpText('after', examples('authority list --agent buyer')),
    'listGrants',
    describeGrants,
  );

  for (const [name, description] of [['show', 'show a grant'], ...CHANGES] as const) {
    authority
      .command(name)
      .description(description)
      .argument('<grant-id>', 'as `authority list` shows it')
      .addHelpText('after', examples(`authority ${name} ${GRANT_ID}`))
      .action(async (id: string, _options, command) => {
        await printResult(
          command,
          await call(name === 'show' ? 'getGrant' : `${name}Grant`, { id }),
          describeGrant,
        );
      });
  }
}

type EvaluateOptions = Omit<Arguments<'evaluateAuthority'>, 'amount'> & {
  amount?: number;
  currency?: string;
  extension?: string[];
};

export function addAuthorityCommands(program: Command): void {
  const authority = program
    .command('authority')
    .description('grant, delegate, revoke and evaluate authority')
    .addHelpText('after', examples('authority list'));

  addGrantCommands(authority);

  authority
    .command('evaluate')
    .description('ask whether an agent may act now, and exit with 0 only if it may')
    .requiredOption('--agent <agent>', AGENT_REFERENCE)
    .requiredOption('--principal <did>', 'for whom it would act')
    .requiredOption('--action <action>', 'what it would do')
    .option('--resource <resource>', 'on what; for a2a.call, the agent that it would call')
    .option('--purpose <purpose>', 'why')
    .option('--jurisdiction <code>', 'where')
    .option('--amount <amount>', 'for how much', parseAmount)
    .option('--currency <code>', 'of the amount')
    .option('--extension <uri>', 'an A2A extension that it speaks (repeatable)', repeatable(String))
    .addHelpText(
      'after',
      examples(
        'authority evaluate --agent buyer --principal did:web:acme.example --action purchase.submit --amount 120',
      ),
    )
    .action(
      async (
        { amount: value, currency, extension: extensions, ...rest }: EvaluateOptions,
        command,
      ) => {
        const amount = value === undefined ? undefined : { value, currency };
        const answer = await call('evaluateAuthority', { ...rest, amount, extensions });
        await printResult(command, answer, describeEvaluation);
        if (answer.decision !== 'allow' && answer.decision !== 'allow_with_conditions')
          process.exitCode = 1;
      },
    );

  authority
    .command('receipt')
    .description('get the signed execution receipt of a task that has ended')
    .argument('<task-id>', "the task's id")
    .addHelpText('after', examples('authority receipt 0199c5a2-7c1e-7b52-9d0e-3f6a1b2c4d5e --json'))
    .action(async (taskId: string, _options, command) => {
      await printResult(command, await call('getExecutionReceipt', { taskId }), describeReceipt);
    });

  addRecognitionCommands(program);
}

import type { GuardrailVersion, Page } from '@handfast/contracts';
import { type Command, Option } from 'commander';
import { call } from '../admin/client.ts';
import { asList } from '../admin/list-command.ts';
import { describePage } from '../admin/paging.ts';
import { printWarnings } from '../agents/warnings.ts';
import { printResult } from '../output/print.ts';
import { formatTime, indented } from '../output/text.ts';
import { readPolicyFile } from '../pairing/policy-file.ts';
import { AGENT_REFERENCE, examples } from '../usage.ts';

const SET_EXAMPLE = 'guardrail set no-keys no-keys.cedar';

interface SetOptions {
  agent?: string;
  allAgents?: boolean;
  observe?: boolean;
  ifVersion?: number;
}

function describeState({ name, version, agent, inForce, observe }: GuardrailVersion): string[] {
  const mode = observe ? 'denies nothing, and is observed' : 'is in force';
  const state = inForce ? `${mode} for ${agent ?? 'all agents'}` : 'is not in force';
  return [`Version ${version} of the guardrail ${name} ${state}.`];
}

function describeList(page: Page<GuardrailVersion>): string[] {
  return describePage(page, {
    headers: ['NAME', 'VERSION', 'IN FORCE', 'AGENT', 'SET', 'BY'],
    row: ({ name, version, inForce, observe, agent, setAt, setBy }) => [
      name,
      `${version}`,
      inForce ? (observe ? 'observed' : 'yes') : 'no',
      agent ?? 'all',
      formatTime(setAt),
      setBy ?? '-',
    ],
    empty: 'There are no guardrails. Add one with `handfast guardrail set`.',
  });
}

async function set(
  name: string,
  file: string,
  options: SetOptions,
  command: Command,
): Promise<void> {
  const { observe, ifVersion } = options;
  const agent = options.allAgents ? null : options.agent;
  const source = await readPolicyFile(file);
  const saved = await call('setGuardrail', { name, source, agent, observe, ifVersion });
  await printWarnings(command, saved.warnings);
  await printResult(command, saved, describeState);
}

export function addGuardrailCommands(program: Command): void {
  const guardrails = program
    .command('guardrail')
    .description('forbid calls with rules of your own, whatever a connection allows')
    .addHelpText('after', examples(SET_EXAMPLE, 'guardrail list'));

  const named = (
    verb: string,
    description: string,
    example = `guardrail ${verb} no-keys`,
  ): Command =>
    guardrails
      .command(verb)
      .description(description)
      .argument('<name>', "the guardrail's name")
      .addHelpText('after', examples(example));

  named('set', 'put a new version of a guardrail in force', `${SET_EXAMPLE} --agent billing`)
    .argument('<file>', 'Cedar forbid statements, in UTF-8')
    .option('--agent <agent>', `only for calls to this agent: ${AGENT_REFERENCE}`)
    .addOption(
      new Option('--all-agents', 'for all calls (the default for a new guardrail)').conflicts(
        'agent',
      ),
    )
    .option('--observe', 'deny nothing, and record what it would deny: see `audit list --observed`')
    .option('--if-version <n>', 'refuse unless this version is in force; 0 for none', Number)
    .action(set);

  asList(
    guardrails
      .command('list')
      .description('list the guardrails in force')
      .option('--agent <agent>', 'only those that apply to this agent')
      .addHelpText('after', examples('guardrail list --agent billing')),
    'listGuardrails',
    describeList,
  );

  named('show', "show a guardrail's rules", 'guardrail show no-keys 2')
    .argument('[version]', 'an earlier version')
    .action(async (name: string, version: string | undefined, _options, command: Command) => {
      await printResult(command, await call('showGuardrail', { name, version }), (shown) => [
        ...describeState(shown),
        '',
        ...indented(shown.source.trimEnd()),
      ]);
    });

  asList(
    named('history', "list a guardrail's versions, newest first"),
    'listGuardrailVersions',
    describeList,
    { request: (_flags, name) => ({ name }) },
  );

  named('remove', 'take a guardrail out of force; its versions are kept').action(
    async (name: string, _options, command: Command) => {
      await printResult(command, await call('removeGuardrail', { name }), describeState);
    },
  );
}

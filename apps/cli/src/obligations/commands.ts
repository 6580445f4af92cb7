import type { ApprovalStatus } from '@handfast/contracts';
import type { Command } from 'commander';
import { call } from '../admin/client.ts';
import { asList } from '../admin/list-command.ts';
import { printResult } from '../output/print.ts';
import { examples, parseKeyword } from '../usage.ts';
import { describeApproval, describeApprovals, describeNotifications } from './describe.ts';

const DEFAULT_LIMIT = 200;

const ANSWERS = [
  ['approve', 'let a held call be delivered', 'It is delivered if its connection is still active.'],
  ['refuse', 'reject a held call', 'Its task is rejected.'],
] as const;

interface ListOptions {
  connection?: string;
  agent?: string;
  status?: ApprovalStatus | 'all';
}

function addList(group: Command, description: string): Command {
  return group
    .command('list')
    .description(description)
    .option('--connection <id>', "only this connection's calls")
    .option('--agent <agent>', 'only the calls to this agent')
    .addHelpText('after', examples(`${group.name()} list --agent billing`));
}

export function addObligationCommands(program: Command): void {
  const approvals = program
    .command('approval')
    .description("answer the calls that wait for an owner's approval")
    .addHelpText('after', examples('approval list', 'approval approve "$APPROVAL_ID"'));

  asList(
    addList(approvals, 'list the held calls, newest first').option(
      '--status <status>',
      'pending (the default), approved, refused, expired, withdrawn or all',
      parseKeyword,
    ),
    'listApprovals',
    describeApprovals,
    {
      limit: DEFAULT_LIMIT,
      request: ({ status = 'pending', ...filters }: ListOptions) => ({
        ...filters,
        status: status === 'all' ? undefined : status,
      }),
    },
  );

  const withId = (verb: string, description: string): Command =>
    approvals
      .command(verb)
      .description(description)
      .argument('<id>', 'its id, from `approval list`')
      .addHelpText('after', examples(`approval ${verb} "$APPROVAL_ID"`));

  withId('show', 'show a held call and its message').action(
    async (id: string, _options, command: Command) => {
      await printResult(command, await call('showApproval', { id }), describeApproval);
    },
  );

  for (const [verb, description, consequence] of ANSWERS) {
    withId(verb, description).action(async (id: string, _options, command: Command) => {
      const answered = await call(`${verb}Call`, { id });
      await printResult(command, answered, ({ status }) => [
        `The call is ${status}. ${consequence}`,
      ]);
    });
  }

  const notifications = program
    .command('notification')
    .description('see the calls of which the terms say that the owner is told')
    .addHelpText('after', examples('notification list'));

  asList(
    addList(notifications, 'list those calls, newest first'),
    'listNotifications',
    describeNotifications,
    { limit: DEFAULT_LIMIT },
  );
}

import type { ApprovalStatus } from '@handfast/contracts';
import type { Command } from 'commander';
import { call } from '../admin/client.ts';
import { cursorOption, limitOption, type PagingOptions, readPages } from '../admin/paging.ts';
import { printResult } from '../output/print.ts';
import { examples, parseKeyword } from '../usage.ts';
import { describeApproval, describeApprovals, describeNotifications } from './describe.ts';

const DEFAULT_LIMIT = 200;

const ANSWERS = [
  ['approve', 'let a held call be delivered', 'It is delivered if its connection is still active.'],
  ['refuse', 'reject a held call', 'Its task is rejected.'],
] as const;

interface ListOptions extends PagingOptions {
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
    .addOption(limitOption(`${DEFAULT_LIMIT}`))
    .addOption(cursorOption())
    .addHelpText('after', examples(`${group.name()} list --agent billing`));
}

export function addObligationCommands(program: Command): void {
  const approvals = program
    .command('approval')
    .description("answer the calls that wait for an owner's approval")
    .addHelpText('after', examples('approval list', 'approval approve "$APPROVAL_ID"'));

  addList(approvals, 'list the held calls, newest first')
    .option(
      '--status <status>',
      'pending (the default), approved, refused, expired, withdrawn or all',
      parseKeyword,
    )
    .action(
      async (
        { connection, agent, status = 'pending', ...paging }: ListOptions,
        command: Command,
      ) => {
        const filters = { connection, agent, status: status === 'all' ? undefined : status };
        const page = await readPages({ limit: DEFAULT_LIMIT, ...paging }, (request) =>
          call('listApprovals', { ...filters, ...request }),
        );
        await printResult(command, page, describeApprovals);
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

  addList(notifications, 'list those calls, newest first').action(
    async ({ connection, agent, ...paging }: ListOptions, command: Command) => {
      const page = await readPages({ limit: DEFAULT_LIMIT, ...paging }, (request) =>
        call('listNotifications', { connection, agent, ...request }),
      );
      await printResult(command, page, describeNotifications);
    },
  );
}

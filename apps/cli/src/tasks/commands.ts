import type { Command } from 'commander';
import { call } from '../admin/client.ts';
import { asList } from '../admin/list-command.ts';
import { printResult } from '../output/print.ts';
import { AGENT_REFERENCE, examples } from '../usage.ts';
import { describeTask, describeTasks } from './describe.ts';

const DEFAULT_LIMIT = 50;
const LIST_EXAMPLE = 'task list --agent billing --state failed';
const SHOW_EXAMPLE = 'task show "$TASK_ID"';

async function show(id: string, { why }: { why?: boolean }, command: Command): Promise<void> {
  await printResult(command, await call('showTask', { id, why }), describeTask);
}

export function addTaskCommands(program: Command): void {
  const task = program
    .command('task')
    .description('see the tasks that calls have made')
    .addHelpText('after', examples(LIST_EXAMPLE, SHOW_EXAMPLE));

  asList(
    task
      .command('list')
      .description('list tasks, newest first')
      .option('--connection <id>', "only this connection's tasks")
      .option('--agent <agent>', `only calls to this agent: ${AGENT_REFERENCE}`)
      .option('--party <agent>', 'only calls to or from this agent')
      .option('--state <state>', 'only tasks in this state, such as working or input-required')
      .option('--since <time>', 'only tasks whose status is no older, as in 2026-01-31T09:30:00Z')
      .addHelpText(
        'after',
        examples(LIST_EXAMPLE, 'task list --connection "$CONNECTION_ID" --json'),
      ),
    'listTasks',
    describeTasks,
    { limit: DEFAULT_LIMIT },
  );

  task
    .command('show')
    .description("show a task's timeline, without its content")
    .argument('<id>', "the task's id")
    .option('--why', 'also show what the caller was told, if it did not complete')
    .addHelpText('after', examples(SHOW_EXAMPLE))
    .action(show);
}

import type { Reply } from '@handfast/a2a';
import { ReplyFilter } from '@handfast/obligations';
import type { Task } from '../tasks/task.ts';

/** What a turn's obligations do to replies. */
export function filterOf({ id, access, turn }: Task): ReplyFilter | undefined {
  const obligations = turn?.permit?.obligations;
  if (!obligations?.length) return undefined;
  const { connectionId: connection_id, caller } = access;
  return ReplyFilter.of(obligations, { connection_id, caller, task_id: id });
}

export function filtered(report: Reply, filter: ReplyFilter): Reply {
  if ('task' in report) return { task: filter.task(report.task) };
  if ('message' in report) return { message: filter.message(report.message) };
  if ('invalid' in report) return { invalid: filter.prose(report.invalid) };
  return { error: { code: report.error.code, message: filter.prose(report.error.message) } };
}

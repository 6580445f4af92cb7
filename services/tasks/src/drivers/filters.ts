import { ReplyFilter } from '@handfast/obligations';
import type { Task } from '../tasks/task.ts';

/** What a turn's obligations do to replies. */
export function filterOf({ id, access, turn }: Task): ReplyFilter | undefined {
  const obligations = turn?.permit?.obligations;
  if (!obligations?.length) return undefined;
  const { connectionId: connection_id, caller } = access;
  return ReplyFilter.of(obligations, { connection_id, caller, task_id: id });
}

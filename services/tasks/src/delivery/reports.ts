import type { Reply, Update } from '@handfast/a2a';
import type { ReplyFilter } from '@handfast/obligations';
import { filtered, filterOf } from '../obligations/filters.ts';
import { type Progress, progressOf, progressOfUpdates } from '../tasks/progress.ts';
import type { Task } from '../tasks/task.ts';
import { answeredNonsense, answeredWithError, Ended } from './endings.ts';

/** Something that a runtime says. With no updates, it says only that it has the turn. */
export type Report = Reply | { updates: Update[] };

function stepsOfUpdates(
  task: Task,
  updates: Update[],
  filter: ReplyFilter | undefined,
): Progress[] {
  const [first] = updates;
  const steps = progressOfUpdates(filter?.updates(updates) ?? updates);
  // Some agents open a stream without the task.
  const ids = first && ('statusUpdate' in first ? first.statusUpdate : first.artifactUpdate);
  if (ids?.taskId && !task.remote)
    steps[0] = { ...steps[0], remote: { taskId: ids.taskId, contextId: ids.contextId } };
  return steps.length === 0 && !task.delivered ? [{}] : steps;
}

/**
 * What to store of a report. Every word from a runtime or a peer, by whichever way it came, passes
 * through here once, and so through the turn's obligations. The filter buffers, so the reports of
 * one stream must share it. Throws `Ended` for an error or for nonsense.
 */
export function stepsOf(
  task: Task,
  given: Report,
  filter: ReplyFilter | undefined = filterOf(task),
): Progress[] {
  if ('updates' in given) return stepsOfUpdates(task, given.updates, filter);
  const report = filter ? filtered(given, filter) : given;
  if ('invalid' in report) throw new Ended(answeredNonsense(report.invalid));
  if ('error' in report) throw new Ended(answeredWithError(report.error));
  const progress = progressOf(task, report);
  return progress ? [progress] : [];
}

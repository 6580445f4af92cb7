import type { Reply, Update } from '@handfast/a2a';
import { type Progress, progressOf, progressOfUpdates } from '../tasks/progress.ts';
import type { Task } from '../tasks/task.ts';
import { answeredNonsense, answeredWithError, Ended } from './endings.ts';

/** Something that a runtime says. With no updates, it says only that it has the turn. */
export type Report = Reply | { updates: Update[] };

function stepsOfUpdates(task: Task, updates: Update[]): Progress[] {
  const [first] = updates;
  if (!first) return task.delivered ? [] : [{}];
  const steps = progressOfUpdates(updates);
  // Some agents open a stream without the task.
  const { taskId, contextId } = 'statusUpdate' in first ? first.statusUpdate : first.artifactUpdate;
  if (taskId && !task.remote) steps[0] = { ...steps[0], remote: { taskId, contextId } };
  return steps;
}

/**
 * What to store of a report. Every word from a runtime or a peer, by whichever way it came, passes
 * through here once. Throws `Ended` for an error or for nonsense.
 */
export function stepsOf(task: Task, report: Report): Progress[] {
  if ('invalid' in report) throw new Ended(answeredNonsense(report.invalid));
  if ('error' in report) throw new Ended(answeredWithError(report.error));
  if ('updates' in report) return stepsOfUpdates(task, report.updates);
  const progress = progressOf(task, report);
  return progress ? [progress] : [];
}

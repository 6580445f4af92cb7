import {
  type AgentError,
  isTerminal,
  type Reply,
  type StreamEvent,
  type Update,
} from '@handfast/a2a';
import type { Progress, RemoteEndpoint } from '@handfast/contracts';
import type { ReplyFilter } from '@handfast/obligations';
import { filterOf } from './filters.ts';
import { progressOf, progressOfUpdates } from '../tasks/progress.ts';
import type { Ending, Task } from '../tasks/task.ts';
import { answeredNonsense, answeredWithError, Ended } from './endings.ts';

/** Something that a runtime says. With no updates, it says only that it has the turn. */
export type Report = Reply | { updates: Update[] } | { closesStreams: true };

/** Runs of updates are joined, so that each is stored in one commit. */
export function reportsOf(events: StreamEvent[]): Report[] {
  const reports: Report[] = [];
  for (const event of events) {
    const last = reports.at(-1);
    if (!('statusUpdate' in event || 'artifactUpdate' in event)) reports.push(event);
    else if (last && 'updates' in last) last.updates.push(event);
    else reports.push({ updates: [event] });
  }
  return reports;
}

function stepsOfUpdates(
  task: Task,
  updates: Update[],
  filter: ReplyFilter | undefined,
): Progress[] {
  const steps = progressOfUpdates(filter?.updates(updates) ?? updates);
  // Some agents open a stream without the task, and some make a new task for each turn.
  const ids = updates
    .map((update) => ('statusUpdate' in update ? update.statusUpdate : update.artifactUpdate))
    .find(({ taskId }) => taskId);
  if (ids?.taskId && (!task.remote || (!task.delivered && ids.taskId !== task.remote.taskId)))
    steps[0] = { ...steps[0], remote: { taskId: ids.taskId, contextId: ids.contextId } };
  return steps.length === 0 && !task.delivered ? [{}] : steps;
}

/** An error's data is filtered as a data part of a reply would be, and may be withheld as one. */
function endingOfError(error: AgentError, filter: ReplyFilter | undefined): Ending {
  if (!filter) return answeredWithError(error);
  const code = typeof error.code === 'string' ? filter.prose(error.code) : error.code;
  const ending = answeredWithError({ ...error, code, message: filter.prose(error.message) });
  const { details: parts } = ending;
  const shown = parts && filter.message({ messageId: 'error', role: 'ROLE_AGENT', parts });
  return { ...ending, details: shown?.parts };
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
  if ('closesStreams' in given) return [given];
  if ('error' in given) throw new Ended(endingOfError(given.error, filter));
  if ('invalid' in given)
    throw new Ended(answeredNonsense(filter?.prose(given.invalid) ?? given.invalid));
  const progress = progressOf(
    task,
    'task' in given
      ? { task: filter?.task(given.task) ?? given.task }
      : { message: filter?.message(given.message) ?? given.message },
  );
  return progress ? [progress] : [];
}

/** Has the step that names the runtime's task say where that is, unless nothing can follow. */
export function withEndpoint(steps: Progress[], endpoint: RemoteEndpoint | undefined): Progress[] {
  const [first, ...rest] = steps;
  const isOver = steps.some(({ status }) => status && isTerminal(status.state));
  if (!first?.remote || !endpoint || isOver) return steps;
  const { url, binding, dialect, tenant, streaming } = endpoint;
  const remote = { ...first.remote, endpoint: { url, binding, dialect, tenant, streaming } };
  return [{ ...first, remote }, ...rest];
}

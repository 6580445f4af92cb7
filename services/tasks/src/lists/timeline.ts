import type { TaskEvent, TaskTimeline } from '@handfast/contracts';
import type { BareEvent } from '@handfast/event-log';

/** An operator's account of a task, from its events alone. So it outlasts the task's erasure. */
export function timelineOf(events: BareEvent<TaskEvent>[]): TaskTimeline | undefined {
  const [first] = events;
  if (first?.type !== 'TaskSubmitted') return undefined;
  const { taskId: id, connectionId, caller, callee } = first.data;
  const timeline: TaskTimeline = {
    id,
    connectionId,
    caller,
    callee,
    state: 'TASK_STATE_SUBMITTED',
    waitsFor: null,
    reason: null,
    updatedAt: first.time,
    erased: events.some(({ type }) => type === 'TaskErased'),
    events: events.map(({ version, time, type, data }) => ({ version, time, type, data })),
    omitted: (events.at(-1)?.version ?? 0) - events.length,
  };
  for (const { type, data, time } of events) {
    if (type !== 'TaskContinued' && !('state' in data)) continue;
    timeline.state = 'state' in data ? data.state : 'TASK_STATE_WORKING';
    timeline.waitsFor = 'waitsFor' in data ? data.waitsFor : null;
    timeline.reason = 'reason' in data ? data.reason : null;
    timeline.updatedAt = time;
  }
  return timeline;
}

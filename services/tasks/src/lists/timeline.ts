import type { Progress, TaskEvent, TaskTimeline } from '@handfast/contracts';
import type { BareEvent, StoredEvent } from '@handfast/event-log';

const MAX_TOLD_LENGTH = 2_000;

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

function textOf({ status }: Progress): string | undefined {
  const texts = status?.message?.parts.flatMap((part) => ('text' in part && part.text) || []) ?? [];
  const text = texts.join('\n');
  if (text.length <= MAX_TOLD_LENGTH) return text || undefined;
  return `${text.slice(0, MAX_TOLD_LENGTH).toWellFormed()}…`;
}

/** Adds what only content can say: how much each event holds, and why the task did not complete. */
export function explained(timeline: TaskTimeline, read: StoredEvent<TaskEvent>[]): TaskTimeline {
  const holds = new Map<number, TaskTimeline['events'][number]['holds']>();
  let told: string | undefined;
  for (const { type, version, data, content } of read) {
    if ((type !== 'TaskProgressed' && type !== 'TaskFinished') || !content) continue;
    const { artifacts = [], history = [], status } = content;
    const messages = history.length + (status?.message ? 1 : 0);
    holds.set(version, { chunks: artifacts.length, messages });
    if (type === 'TaskFinished' && data.state !== 'TASK_STATE_COMPLETED') told = textOf(content);
  }
  const events = timeline.events.map((event) => ({ ...event, holds: holds.get(event.version) }));
  return { ...timeline, events, told };
}

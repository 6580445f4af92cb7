import type { TaskTimeline } from '@handfast/contracts';
import { countOf } from '../ui/words.ts';

export type TaskEvent = TaskTimeline['events'][number];

/** One row of a timeline: an event, a run of output in one state, or events that are not loaded. */
export type Step =
  | { kind: 'events'; events: [TaskEvent, ...TaskEvent[]] }
  | { kind: 'gap'; after: number; count: number };

const isOutput = ({ type, data }: TaskEvent): boolean =>
  type === 'TaskProgressed' && data.state === 'TASK_STATE_WORKING';

/** The events may come in any order, and more than once. */
export function stepsOf(loaded: TaskEvent[]): Step[] {
  const events = [...new Map(loaded.map((event) => [event.version, event])).values()];
  const steps: Step[] = [];
  let before: TaskEvent | undefined;
  for (const event of events.sort((a, b) => a.version - b.version)) {
    const after = before?.version ?? 0;
    if (event.version > after + 1)
      steps.push({ kind: 'gap', after, count: event.version - after - 1 });
    const last = steps.at(-1);
    if (last?.kind === 'events' && before && isOutput(before) && isOutput(event))
      last.events.push(event);
    else steps.push({ kind: 'events', events: [event] });
    before = event;
  }
  return steps;
}

/** What the agent sent in these events, as far as that is known. */
export function outputOf(events: TaskEvent[]): string {
  const counts = { chunk: 0, message: 0, 'other update': 0 };
  for (const { holds } of events) {
    counts.chunk += holds?.chunks ?? 0;
    counts.message += holds?.messages ?? 0;
    if (events.length > 1 && !holds?.chunks && !holds?.messages) counts['other update'] += 1;
  }
  const nouns = Object.entries(counts).filter(([, count]) => count > 0);
  return nouns
    .map(([noun, count]) => countOf(count, nouns.length === 1 ? noun.replace('other ', '') : noun))
    .join(', ');
}

/** The time since a task began, finely enough to tell its rows apart. */
export function offsetOf(ms: number): string {
  if (ms < 1_000) return `+${ms} ms`;
  if (ms < 60_000) return `+${(Math.floor(ms / 100) / 10).toFixed(1)} s`;
  const [seconds, minutes] = [Math.floor(ms / 1_000), Math.floor(ms / 60_000)];
  return minutes < 60
    ? `+${minutes} min ${seconds % 60} s`
    : `+${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

import { type Update, withoutEmptyChunks } from '@handfast/a2a';
import type { TaskEvent } from '@handfast/contracts';
import type { Progress } from '../tasks/progress.ts';

export type TailEvent = TaskEvent & { version: number; time: string; content?: unknown };

const working = (timestamp: string): Update => ({
  statusUpdate: { status: { state: 'TASK_STATE_WORKING', timestamp } },
});

/** What streams and push receivers are told of an event. All of them see this one order. */
export function updatesOf(event: TailEvent): Update[] {
  const { type, data, time: timestamp } = event;
  if (type === 'TaskContinued') return [working(timestamp)];
  if (type === 'DeliveryClaimed')
    return data.state === 'TASK_STATE_WORKING' ? [working(timestamp)] : [];
  if (!('state' in data)) return [];

  const { artifacts = [], status, metadata } = (event.content ?? {}) as Progress;
  const updates: Update[] = withoutEmptyChunks(artifacts).map((artifactUpdate) => ({
    artifactUpdate,
  }));
  if (!status) return updates;
  const ours = 'reason' in data &&
    data.reason && { reason: data.reason, record_id: data.decisionId };
  const statusUpdate = {
    status: { ...status, timestamp },
    metadata: ours ? { ...metadata, ...ours } : metadata,
  };
  return [...updates, { statusUpdate }];
}

export const closesStreams = ({ content }: TailEvent): boolean =>
  (content as Progress | null | undefined)?.closesStreams === true;

import { type Update, withoutEmptyChunks } from '@handfast/a2a';
import type { TaskEvent } from '@handfast/contracts';

export type TailEvent = TaskEvent & { version: number; time: string };

const working = (timestamp: string): Update => ({
  statusUpdate: { status: { state: 'TASK_STATE_WORKING', timestamp } },
});

/** What streams and push receivers are told of an event. All of them see this one order. */
export function updatesOf(event: TailEvent): Update[] {
  const { type, data, content, time: timestamp } = event;
  if (type === 'TaskContinued') return [working(timestamp)];
  if (type === 'DeliveryClaimed')
    return data.state === 'TASK_STATE_WORKING' ? [working(timestamp)] : [];
  if (type !== 'DeliveryDeferred' && type !== 'TaskProgressed' && type !== 'TaskFinished')
    return [];

  const { artifacts = [], status, metadata } = content ?? {};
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

export const closesStreams = ({ type, content }: TailEvent): boolean =>
  type === 'TaskProgressed' && content?.closesStreams === true;

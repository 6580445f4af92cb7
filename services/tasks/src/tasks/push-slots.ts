import { type Dialect, isTerminal } from '@handfast/a2a';
import type { PushEnd, TaskEvent } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { NewEvent, StoredEvent } from '@handfast/event-log';
import type { Opening, Task } from './task.ts';

const MAX_PUSH_CONFIGS = 10;

/** A config as it is stored. All but its id is encrypted, since a URL may be a secret too. */
export interface SealedPush {
  id: string;
  sealed: string;
  dialect: Dialect;
}

/** Events name a config by its slot, since its id is the caller's text. A replacement keeps it. */
export type PushSlot = SealedPush & { slot: number };

export type PushCommand =
  { type: 'ConfigurePush'; push: SealedPush } | { type: 'EndPush'; slot: number; reason: PushEnd };

export type PushEvent = Extract<TaskEvent, { type: 'PushConfigured' | 'PushEnded' }>;

export function configurePush(
  task: Task | null,
  { id: taskId, access, contextId }: Pick<Opening, 'id' | 'access' | 'contextId'>,
  { dialect, ...push }: SealedPush,
): NewEvent<TaskEvent> {
  const pushes = task?.pushes ?? [];
  const replaced = pushes.find(({ id }) => id === push.id);
  if (!replaced && pushes.length >= MAX_PUSH_CONFIGS)
    throw new HandfastError(
      'invalid_request',
      `A task has at most ${MAX_PUSH_CONFIGS} push notification configs. Delete one first.`,
    );
  const slot = replaced?.slot ?? task?.version ?? 0;
  const isLive = !task || !isTerminal(task.status.state);
  return {
    type: 'PushConfigured',
    data: { taskId, ...access, slot, dialect, isLive },
    content: { ...push, contextId: task?.contextId ?? contextId },
  };
}

export function decidePush(task: Task, command: PushCommand): NewEvent<TaskEvent>[] {
  if (command.type === 'ConfigurePush') return [configurePush(task, task, command.push)];
  const { slot, reason } = command;
  if (!task.pushes.some((push) => push.slot === slot)) return [];
  const data = { taskId: task.id, connectionId: task.access.connectionId, slot, reason };
  return [{ type: 'PushEnded', data }];
}

/** A config whose deliveries have ended can still be read, until it is deleted. */
export function evolvePushes(pushes: PushSlot[], event: StoredEvent<PushEvent>): PushSlot[] {
  const { slot } = event.data;
  const others = pushes.filter((push) => push.slot !== slot);
  if (event.type === 'PushEnded') return event.data.reason === 'deleted' ? others : pushes;
  if (!event.content) return others;
  const { id, sealed } = event.content;
  const push = { id, sealed, slot, dialect: event.data.dialect };
  return [...others, push].sort((a, b) => a.slot - b.slot);
}

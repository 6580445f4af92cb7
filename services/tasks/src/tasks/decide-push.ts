import { isTerminal } from '@handfast/a2a';
import type { TaskEvent } from '@handfast/contracts';
import { invalidRequest } from '@handfast/errors';
import type { NewEvent } from '@handfast/event-log';
import type { PushCommand, SealedPush } from './push-slots.ts';
import { idsOf, type Opening, type Task } from './task.ts';

const MAX_PUSH_CONFIGS = 10;

export function configurePush(
  task: Task | null,
  { id: taskId, access, contextId }: Pick<Opening, 'id' | 'access' | 'contextId'>,
  { dialect, ...push }: SealedPush,
): NewEvent<TaskEvent> {
  const pushes = task?.pushes ?? [];
  const replaced = pushes.find(({ id }) => id === push.id);
  if (!replaced && pushes.length >= MAX_PUSH_CONFIGS)
    throw invalidRequest(
      `A task has at most ${MAX_PUSH_CONFIGS} push notification configs. Delete one first.`,
    );
  const slot = replaced?.slot ?? task?.version ?? 0;
  const isLive = !task || !isTerminal(task.status.state);
  const { connectionId, caller, callee, via = null, workload, userIssuer } = access;
  const setter = via === connectionId ? {} : { via };
  return {
    type: 'PushConfigured',
    data: {
      ...idsOf(taskId, access),
      caller,
      callee,
      ...setter,
      workload,
      userIssuer,
      slot,
      dialect,
      isLive,
    },
    content: { ...push, contextId: task?.contextId ?? contextId },
  };
}

export function decidePush(task: Task, command: PushCommand): NewEvent<TaskEvent>[] {
  if (command.type === 'ConfigurePush')
    return [configurePush(task, { ...task, access: command.access }, command.push)];
  const { slot, reason } = command;
  if (!task.pushes.some((push) => push.slot === slot)) return [];
  const data = { ...idsOf(task.id, task.access), slot, reason };
  return [{ type: 'PushEnded', data }];
}

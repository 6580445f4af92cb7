import { GetTaskTimeline, ListAllTasks, TaskFilter } from '@handfast/contracts';
import { checkedFilter, forwardTo } from '../forward.ts';
import type { Route } from '../route.ts';

export const TASK_ROUTES = {
  listTasks: forwardTo(ListAllTasks, {
    method: 'GET',
    path: '/v1/tasks',
    summary: 'List tasks, newest first.',
    roles: ['auditor', 'owner'],
    input: TaskFilter,
    request: async ({ party, ...filter }, find) => ({
      ...(await checkedFilter(filter, find)),
      party: (await find.withDid({ agent: party })).agent,
    }),
  }),
  showTask: forwardTo(GetTaskTimeline, {
    method: 'GET',
    path: '/v1/tasks/{id}',
    summary: 'Show what happened to a task. Of its content, only `why` gives any.',
    roles: ['auditor', 'owner'],
    input: GetTaskTimeline.request,
  }),
} as const satisfies Record<string, Route>;

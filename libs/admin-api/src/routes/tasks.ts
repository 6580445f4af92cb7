import { GetTaskTimeline, ListAllTasks, TaskFilter, TaskTimeline } from '@handfast/contracts';
import type { Route } from '../route.ts';

export const TASK_ROUTES = {
  listTasks: {
    method: 'GET',
    path: '/v1/tasks',
    summary: 'List tasks, newest first.',
    roles: ['auditor', 'owner'],
    input: TaskFilter,
    output: ListAllTasks.reply,
  },
  showTask: {
    method: 'GET',
    path: '/v1/tasks/{id}',
    summary: 'Show what happened to a task, without its content.',
    roles: ['auditor', 'owner'],
    input: GetTaskTimeline.request,
    output: TaskTimeline,
  },
} as const satisfies Record<string, Route>;

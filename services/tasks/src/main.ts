import { busService, eventLogModule, type Service } from '@handfast/service';
import { Allows } from './access/allows.ts';
import { delivery } from './delivery/feature.ts';
import { migrations } from './migrations.ts';
import { Settings } from './settings.ts';
import { Callers } from './tasks/callers.ts';
import { Sends } from './tasks/sends.ts';
import { TaskStore } from './tasks/task-store.ts';
import { TasksController } from './tasks/tasks.controller.ts';
import { erasureProjection, tasksProjection } from './tasks/tasks.projection.ts';

export const service: Service = busService({
  name: 'tasks',
  settings: Settings,
  migrations,
  imports: [eventLogModule('tasks', [tasksProjection, erasureProjection])],
  controllers: [TasksController, ...delivery.controllers],
  providers: [Allows, Callers, Sends, TaskStore, ...delivery.providers],
});

import { busService, eventLogModule, runtimeClient, type Service } from '@handfast/service';
import { Allows } from './access/allows.ts';
import { Contexts } from './delivery/contexts.ts';
import { Deliveries } from './delivery/deliveries.ts';
import { Runtimes } from './delivery/runtimes.ts';
import { Takeover } from './delivery/takeover.ts';
import { Worker } from './delivery/worker.ts';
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
  controllers: [TasksController],
  providers: [
    Allows,
    Callers,
    Sends,
    Contexts,
    Deliveries,
    Runtimes,
    Takeover,
    TaskStore,
    Worker,
    runtimeClient,
  ],
});

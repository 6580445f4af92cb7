import { busService, eventLogModule, remoteClient, type Service } from '@handfast/service';
import { Allows } from './access/allows.ts';
import { delivery } from './delivery/feature.ts';
import { ListsController } from './lists/lists.controller.ts';
import { OperatorsController } from './lists/operators.controller.ts';
import { migrations } from './migrations.ts';
import { HeldTurns } from './obligations/held-turns.ts';
import { push } from './push/feature.ts';
import { pushesProjection } from './push/pushes.projection.ts';
import { Retention } from './retention/retention.ts';
import { Settings } from './settings.ts';
import { StreamsController } from './streams/streams.controller.ts';
import { Tails } from './streams/tails.ts';
import { Callers } from './tasks/callers.ts';
import { Sends } from './tasks/sends.ts';
import { TaskStore } from './tasks/task-store.ts';
import { TasksController } from './tasks/tasks.controller.ts';
import { erasureProjection, tasksProjection } from './tasks/tasks.projection.ts';

export const service: Service = busService({
  name: 'tasks',
  settings: Settings,
  migrations,
  imports: [eventLogModule('tasks', [tasksProjection, pushesProjection, erasureProjection])],
  controllers: [
    ListsController,
    OperatorsController,
    StreamsController,
    TasksController,
    ...delivery.controllers,
    ...push.controllers,
  ],
  providers: [
    Allows,
    Callers,
    HeldTurns,
    Retention,
    Sends,
    Tails,
    TaskStore,
    remoteClient,
    ...delivery.providers,
    ...push.providers,
  ],
});

import { busService, eventLogModule, remoteClient, type Service } from '@handfast/service';
import { Allows } from './access/allows.ts';
import { delivery } from './delivery/feature.ts';
import { ListsController } from './lists/lists.controller.ts';
import { OperatorsController } from './lists/operators.controller.ts';
import { migrations } from './migrations.ts';
import { HeldTurns } from './obligations/held-turns.ts';
import { peers } from './peers/feature.ts';
import { push } from './push/feature.ts';
import { pushesProjection } from './push/pushes.projection.ts';
import { Reads } from './reads/reads.ts';
import { ErasureController } from './retention/erasure.controller.ts';
import { Erasures } from './retention/erasures.ts';
import { Retention } from './retention/retention.ts';
import { Settings } from './settings.ts';
import { StreamsController } from './streams/streams.controller.ts';
import { Tails } from './streams/tails.ts';
import { Callers } from './tasks/callers.ts';
import { ExecutionsController } from './tasks/executions.controller.ts';
import { Sends } from './tasks/sends.ts';
import { TaskStore } from './tasks/task-store.ts';
import { TasksController } from './tasks/tasks.controller.ts';
import { erasureProjection, tasksProjection } from './tasks/tasks.projection.ts';
import { WaitingGauge } from './tasks/waiting-gauge.ts';

export const service: Service = busService({
  name: 'tasks',
  settings: Settings,
  migrations,
  imports: [eventLogModule('tasks', [tasksProjection, pushesProjection, erasureProjection])],
  controllers: [
    ErasureController,
    ExecutionsController,
    ListsController,
    OperatorsController,
    StreamsController,
    TasksController,
    ...delivery.controllers,
    ...peers.controllers,
    ...push.controllers,
  ],
  providers: [
    Allows,
    Callers,
    Erasures,
    HeldTurns,
    Reads,
    Retention,
    Sends,
    Tails,
    TaskStore,
    WaitingGauge,
    remoteClient,
    ...delivery.providers,
    ...peers.providers,
    ...push.providers,
  ],
});

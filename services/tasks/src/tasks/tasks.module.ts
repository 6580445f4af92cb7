import { Projects } from '@handfast/service';
import { Module } from '@nestjs/common';
import { ExecutionsController } from './executions.controller.ts';
import { TaskStore } from './task-store.ts';
import { erasureProjection, tasksProjection } from './tasks.projection.ts';
import { Views } from './views.ts';
import { WaitingGauge } from './waiting-gauge.ts';

@Module({
  controllers: [ExecutionsController],
  providers: [TaskStore, Views, WaitingGauge],
  exports: [TaskStore, Views],
})
@Projects(tasksProjection, erasureProjection)
export class TasksModule {}

import { Projects } from '@handfast/service';
import { Module } from '@nestjs/common';
import { ExecutionsController } from './executions.controller.ts';
import { TaskStore } from './task-store.ts';
import { erasureProjection, tasksProjection } from './tasks.projection.ts';
import { WaitingGauge } from './waiting-gauge.ts';

@Module({
  controllers: [ExecutionsController],
  providers: [TaskStore, WaitingGauge],
  exports: [TaskStore],
})
@Projects(tasksProjection, erasureProjection)
export class TasksModule {}

import { Module } from '@nestjs/common';
import { DeliveryModule } from '../delivery/delivery.module.ts';
import { TasksModule } from '../tasks/tasks.module.ts';
import { HeldTurns } from './held-turns.ts';

@Module({
  imports: [DeliveryModule, TasksModule],
  providers: [HeldTurns],
  exports: [HeldTurns],
})
export class ApprovalsModule {}

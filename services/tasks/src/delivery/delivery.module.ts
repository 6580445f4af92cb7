import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.ts';
import { PeersModule } from '../peers/peers.module.ts';
import { RuntimesModule } from '../runtimes/runtimes.module.ts';
import { TasksModule } from '../tasks/tasks.module.ts';
import { AnswersController } from './answers.controller.ts';
import { Deliveries } from './deliveries.ts';
import { Drivers } from './drivers.ts';
import { Lease } from './lease.ts';
import { Outcomes } from './outcomes.ts';
import { PollsController } from './polls.controller.ts';
import { Takeover } from './takeover.ts';
import { Waiting } from './waiting.ts';

@Module({
  imports: [AccessModule, PeersModule, RuntimesModule, TasksModule],
  controllers: [AnswersController, PollsController],
  providers: [Deliveries, Drivers, Lease, Outcomes, Takeover, Waiting],
  exports: [Deliveries, Outcomes],
})
export class DeliveryModule {}

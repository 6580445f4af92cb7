import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.ts';
import { ApprovalsModule } from '../approvals/approvals.module.ts';
import { DeliveryModule } from '../delivery/delivery.module.ts';
import { PushModule } from '../push/push.module.ts';
import { StreamsModule } from '../streams/streams.module.ts';
import { TasksModule } from '../tasks/tasks.module.ts';
import { Sends } from './sends.ts';
import { StreamsController } from './streams.controller.ts';
import { TasksController } from './tasks.controller.ts';

@Module({
  imports: [AccessModule, ApprovalsModule, DeliveryModule, PushModule, StreamsModule, TasksModule],
  controllers: [StreamsController, TasksController],
  providers: [Sends],
})
export class CallsModule {}

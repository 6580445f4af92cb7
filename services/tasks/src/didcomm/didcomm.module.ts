import { RemoteClientModule } from '@handfast/service';
import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.ts';
import { TasksModule } from '../tasks/tasks.module.ts';
import { DidcommController } from './didcomm.controller.ts';
import { Envelopes } from './envelopes.ts';
import { OwedResponses } from './owed-responses.ts';

@Module({
  imports: [AccessModule, RemoteClientModule, TasksModule],
  controllers: [DidcommController],
  providers: [Envelopes, OwedResponses],
  exports: [Envelopes],
})
export class DidcommModule {}

import { Projects, RemoteClientModule } from '@handfast/service';
import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.ts';
import { ReadsModule } from '../reads/reads.module.ts';
import { StreamsModule } from '../streams/streams.module.ts';
import { TasksModule } from '../tasks/tasks.module.ts';
import { Notifier } from './notifier.ts';
import { PushSecretsController } from './push-secrets.controller.ts';
import { PushSecrets } from './push-secrets.ts';
import { PushController } from './push.controller.ts';
import { pushesProjection } from './pushes.projection.ts';

@Module({
  imports: [AccessModule, ReadsModule, RemoteClientModule, StreamsModule, TasksModule],
  controllers: [PushController, PushSecretsController],
  providers: [Notifier, PushSecrets],
  exports: [PushSecrets],
})
@Projects(pushesProjection)
export class PushModule {}

import { Module } from '@nestjs/common';
import { DeliveryModule } from '../delivery/delivery.module.ts';
import { TasksModule } from '../tasks/tasks.module.ts';
import { ArchiveController } from './archive.controller.ts';
import { ErasureController } from './erasure.controller.ts';
import { Erasures } from './erasures.ts';
import { ReadErasureController } from './reads.controller.ts';
import { Retention } from './retention.ts';
import { UsersController } from './users.controller.ts';

@Module({
  imports: [DeliveryModule, TasksModule],
  controllers: [ArchiveController, ErasureController, ReadErasureController, UsersController],
  providers: [Erasures, Retention],
})
export class RetentionModule {}

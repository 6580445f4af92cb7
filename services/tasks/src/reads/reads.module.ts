import { clientsControllerOf } from '@handfast/service';
import { Module } from '@nestjs/common';
import { Reads } from './reads.ts';

@Module({
  controllers: [clientsControllerOf('tasks')],
  providers: [Reads],
  exports: [Reads],
})
export class ReadsModule {}

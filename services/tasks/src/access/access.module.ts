import { Module } from '@nestjs/common';
import { ReadsModule } from '../reads/reads.module.ts';
import { TasksModule } from '../tasks/tasks.module.ts';
import { Allows } from './allows.ts';
import { Callers } from './callers.ts';

@Module({
  imports: [ReadsModule, TasksModule],
  providers: [Allows, Callers],
  exports: [Allows, Callers],
})
export class AccessModule {}

import { Module } from '@nestjs/common';
import { TasksModule } from '../tasks/tasks.module.ts';
import { Tails } from './tails.ts';

@Module({
  imports: [TasksModule],
  providers: [Tails],
  exports: [Tails],
})
export class StreamsModule {}

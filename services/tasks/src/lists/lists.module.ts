import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.ts';
import { TasksModule } from '../tasks/tasks.module.ts';
import { ListsController } from './lists.controller.ts';
import { OperatorsController } from './operators.controller.ts';

@Module({
  imports: [AccessModule, TasksModule],
  controllers: [ListsController, OperatorsController],
})
export class ListsModule {}

import { Projects } from '@handfast/service';
import { Module } from '@nestjs/common';
import { TasksModule } from '../tasks/tasks.module.ts';
import { aliasesProjection } from './aliases.projection.ts';
import { ContextStore } from './context-store.ts';
import { Contexts } from './contexts.ts';
import { ContextPruning } from './pruning.ts';

@Module({
  imports: [TasksModule],
  providers: [ContextPruning, Contexts, ContextStore],
  exports: [Contexts],
})
@Projects(aliasesProjection)
export class ContextsModule {}

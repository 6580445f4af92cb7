import { RuntimeClientModule } from '@handfast/service';
import { Module } from '@nestjs/common';
import { ContextsModule } from '../contexts/contexts.module.ts';
import { TasksModule } from '../tasks/tasks.module.ts';
import { Briefs } from './briefs.ts';
import { Contacts } from './contacts.ts';
import { HealthController } from './health.controller.ts';
import { Runtimes } from './runtimes.ts';
import { Statements } from './statements.ts';
import { Presence } from './workers/presence.ts';

@Module({
  imports: [ContextsModule, RuntimeClientModule, TasksModule],
  controllers: [HealthController],
  providers: [Briefs, Contacts, Presence, Runtimes, Statements],
  exports: [Briefs, Contacts, Presence, Runtimes],
})
export class RuntimesModule {}

import { Module } from '@nestjs/common';
import { IdentitiesModule } from '../identities/identities.module.ts';
import { AgentKeysController } from './agent-keys.controller.ts';
import { AgentsController } from './agents.controller.ts';
import { RuntimeHealthController } from './runtime-health.controller.ts';

@Module({
  imports: [IdentitiesModule],
  controllers: [AgentKeysController, AgentsController, RuntimeHealthController],
})
export class AgentsModule {}

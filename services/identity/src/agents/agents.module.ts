import { Projects, RuntimeClientModule } from '@handfast/service';
import { Module } from '@nestjs/common';
import { GatewayModule } from '../gateway/gateway.module.ts';
import { KeysModule } from '../keys/keys.module.ts';
import { AgentsController } from './agents.controller.ts';
import { agentsProjection } from './agents.projection.ts';
import { Agents } from './agents.ts';
import { CardWatch } from './card-watch.ts';
import { RuntimeCards } from './runtime-cards.ts';

@Module({
  imports: [GatewayModule, KeysModule, RuntimeClientModule],
  controllers: [AgentsController],
  providers: [Agents, CardWatch, RuntimeCards],
  exports: [Agents],
})
@Projects(agentsProjection)
export class AgentsModule {}

import { Module } from '@nestjs/common';
import { EngineModule } from '../engine/engine.module.ts';
import { GuardrailsModule } from '../guardrails/guardrails.module.ts';
import { Sequels } from './sequels.ts';
import { Standings } from './standings.ts';

@Module({
  imports: [EngineModule, GuardrailsModule],
  providers: [Sequels, Standings],
  exports: [Sequels, Standings],
})
export class StandingsModule {}

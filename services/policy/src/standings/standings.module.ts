import { Module } from '@nestjs/common';
import { EngineModule } from '../engine/engine.module.ts';
import { GuardrailsModule } from '../guardrails/guardrails.module.ts';
import { Standings } from './standings.ts';

@Module({
  imports: [EngineModule, GuardrailsModule],
  providers: [Standings],
  exports: [Standings],
})
export class StandingsModule {}

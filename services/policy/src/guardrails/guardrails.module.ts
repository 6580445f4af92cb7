import { Projects } from '@handfast/service';
import { Module } from '@nestjs/common';
import { EngineModule } from '../engine/engine.module.ts';
import { GuardrailsController } from './guardrails.controller.ts';
import { guardrailsProjection } from './guardrails.projection.ts';
import { Guardrails } from './guardrails.ts';

@Module({
  imports: [EngineModule],
  controllers: [GuardrailsController],
  providers: [Guardrails],
  exports: [Guardrails],
})
@Projects(guardrailsProjection)
export class GuardrailsModule {}

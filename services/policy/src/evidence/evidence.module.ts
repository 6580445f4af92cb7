import { Projects } from '@handfast/service';
import { Module } from '@nestjs/common';
import { EngineModule } from '../engine/engine.module.ts';
import { GuardrailsModule } from '../guardrails/guardrails.module.ts';
import { SealingModule } from '../sealing/sealing.module.ts';
import { StandingsModule } from '../standings/standings.module.ts';
import { ErasureController } from './erasure.controller.ts';
import { Erasures } from './erasures.ts';
import { ExhibitsController } from './exhibits.controller.ts';
import { expiringMessagesProjection } from './expiring-messages.ts';
import { LegalHoldsController } from './legal-holds.controller.ts';
import { legalHoldsProjection } from './legal-holds.ts';
import { Retention } from './retention.ts';
import { WhatIfController } from './what-if.controller.ts';

@Module({
  imports: [EngineModule, GuardrailsModule, SealingModule, StandingsModule],
  controllers: [ErasureController, ExhibitsController, LegalHoldsController, WhatIfController],
  providers: [Erasures, Retention],
  exports: [Erasures],
})
@Projects(expiringMessagesProjection, legalHoldsProjection)
export class EvidenceModule {}

import type { Feature } from '../feature.ts';
import { EngineVersion } from './engine-version.ts';
import { ErasureController } from './erasure.controller.ts';
import { Erasures } from './erasures.ts';
import { ExhibitsController } from './exhibits.controller.ts';
import { expiringMessagesProjection } from './expiring-messages.ts';
import { halt } from './halt.ts';
import { LegalHoldsController } from './legal-holds.controller.ts';
import { legalHoldsProjection } from './legal-holds.ts';
import { Retention } from './retention.ts';
import { SealingWatch } from './sealing-watch.ts';
import { WhatIfController } from './what-if.controller.ts';

export const evidence: Feature = {
  projections: [expiringMessagesProjection, legalHoldsProjection],
  controllers: [ErasureController, ExhibitsController, LegalHoldsController, WhatIfController],
  providers: [EngineVersion, Erasures, halt, Retention, SealingWatch],
};

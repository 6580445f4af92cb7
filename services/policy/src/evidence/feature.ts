import type { Feature } from '../feature.ts';
import { EngineVersion } from './engine-version.ts';
import { ErasureController } from './erasure.controller.ts';
import { ExhibitsController } from './exhibits.controller.ts';
import { halt } from './halt.ts';
import { LegalHoldsController } from './legal-holds.controller.ts';
import { legalHoldsProjection } from './legal-holds.ts';
import { SealingWatch } from './sealing-watch.ts';
import { WhatIfController } from './what-if.controller.ts';

export const evidence: Feature = {
  projections: [legalHoldsProjection],
  controllers: [ErasureController, ExhibitsController, LegalHoldsController, WhatIfController],
  providers: [EngineVersion, halt, SealingWatch],
};

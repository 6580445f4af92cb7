import type { Type } from '@nestjs/common';
import { EngineVersion } from './engine-version.ts';
import { ErasureController } from './erasure.controller.ts';
import { ExhibitsController } from './exhibits.controller.ts';
import { LegalHoldsController } from './legal-holds.controller.ts';
import { SealingWatch } from './sealing-watch.ts';
import { WhatIfController } from './what-if.controller.ts';

export { LEGAL_HOLDS_MIGRATION, legalHoldsProjection } from './legal-holds.ts';

export const evidenceControllers: Type[] = [
  ErasureController,
  ExhibitsController,
  LegalHoldsController,
  WhatIfController,
];

export const evidenceProviders: Type[] = [EngineVersion, SealingWatch];

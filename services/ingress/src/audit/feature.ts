import type { Feature } from '../feature.ts';
import { ErasureController } from './erasure.controller.ts';
import { ExportsController } from './exports.controller.ts';
import { LedgerController } from './ledger.controller.ts';
import { RebuildController } from './rebuild.controller.ts';

export const audit: Feature = {
  public: [LedgerController],
  admin: [ErasureController, ExportsController, RebuildController],
};

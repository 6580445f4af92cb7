import type { Feature } from '../feature.ts';
import { OperationsController } from './operations.controller.ts';
import { StatusController } from './status.controller.ts';
import { TapsController } from './taps.controller.ts';

export const operations: Feature = {
  admin: [OperationsController, StatusController, TapsController],
};

import type { Feature } from '../feature.ts';
import { OperationsController } from './operations.controller.ts';

export const operations: Feature = {
  admin: [OperationsController],
};

import type { Feature } from '../feature.ts';
import { RuntimesAdminController } from './admin.controller.ts';
import { RuntimesController } from './runtimes.controller.ts';

export const runtimes: Feature = {
  public: [RuntimesController],
  admin: [RuntimesAdminController],
};

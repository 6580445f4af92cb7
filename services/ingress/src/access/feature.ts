import type { Feature } from '../feature.ts';
import { ApiKeysController } from './api-keys.controller.ts';
import { Principals } from './principals.ts';

export const access: Feature = {
  admin: [ApiKeysController],
  providers: [Principals],
};

import type { Feature } from '../feature.ts';
import { AuthorityController } from './authority.controller.ts';
import { RegistryController } from './registry.controller.ts';

export const registry: Feature = {
  public: [RegistryController],
  admin: [AuthorityController],
};

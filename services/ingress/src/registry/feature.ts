import type { Feature } from '../feature.ts';
import { RegistryAdminController } from './admin.controller.ts';
import { AuthorityController } from './authority.controller.ts';
import { RegistryController } from './registry.controller.ts';

export const registry: Feature = {
  public: [RegistryController],
  admin: [AuthorityController, RegistryAdminController],
};

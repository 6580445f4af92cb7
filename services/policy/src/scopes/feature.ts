import type { Feature } from '../feature.ts';
import { scopesProjection } from './imports.ts';
import { ScopesController } from './scopes.controller.ts';
import { Scopes } from './scopes.ts';

export const scopes: Feature = {
  projections: [scopesProjection],
  controllers: [ScopesController],
  providers: [Scopes],
};

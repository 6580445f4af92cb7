import type { Feature } from '../feature.ts';
import { GuardrailsController } from './guardrails.controller.ts';
import { ObligationsController } from './obligations.controller.ts';
import { ScopesController } from './scopes.controller.ts';

export const rules: Feature = {
  admin: [GuardrailsController, ObligationsController, ScopesController],
};

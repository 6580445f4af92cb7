import type { Feature } from '../feature.ts';
import { GuardrailsController } from './guardrails.controller.ts';
import { guardrailsProjection } from './guardrails.projection.ts';
import { Guardrails } from './guardrails.ts';

export const guardrails: Feature = {
  projections: [guardrailsProjection],
  controllers: [GuardrailsController],
  providers: [Guardrails],
};

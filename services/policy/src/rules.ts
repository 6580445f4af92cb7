import type { PolicyEvent } from '@handfast/contracts';
import type { Projection } from '@handfast/event-log';
import type { Provider, Type } from '@nestjs/common';
import { Verdicts } from './decisions/verdicts.ts';
import { GuardrailsController } from './guardrails/guardrails.controller.ts';
import { guardrailsProjection } from './guardrails/guardrails.projection.ts';
import { Guardrails } from './guardrails/guardrails.ts';
import { AllowedCalls } from './obligations/allowed-calls.ts';
import { ApprovalsController } from './obligations/approvals.controller.ts';
import { approvalsProjection, notificationsProjection } from './obligations/calls.projection.ts';
import { Quotas } from './obligations/quotas.ts';
import { ReportsController } from './obligations/reports.controller.ts';
import { usageProjection } from './obligations/usage.ts';
import { scopesProjection } from './scopes/imports.ts';
import { ScopesController } from './scopes/scopes.controller.ts';
import { Scopes } from './scopes/scopes.ts';

/** Guardrails, scopes and obligations. */
export const rules: { projections: Projection<PolicyEvent>[]; controllers: Type[]; providers: Provider[] } = {
  projections: [
    approvalsProjection,
    guardrailsProjection,
    notificationsProjection,
    scopesProjection,
    usageProjection,
  ],
  controllers: [ApprovalsController, GuardrailsController, ReportsController, ScopesController],
  providers: [AllowedCalls, Guardrails, Quotas, Scopes, Verdicts],
};

import type { Feature } from '../feature.ts';
import { AllowedCalls } from './allowed-calls.ts';
import { ApprovalsController } from './approvals.controller.ts';
import { approvalsProjection, notificationsProjection } from './calls.projection.ts';
import { Quotas } from './quotas.ts';
import { ReportsController } from './reports.controller.ts';
import { usageProjection } from './usage.ts';

export const obligations: Feature = {
  projections: [approvalsProjection, notificationsProjection, usageProjection],
  controllers: [ApprovalsController, ReportsController],
  providers: [AllowedCalls, Quotas],
};

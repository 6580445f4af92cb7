import { Projects } from '@handfast/service';
import { Module } from '@nestjs/common';
import { RecordsModule } from '../records/records.module.ts';
import { StandingsModule } from '../standings/standings.module.ts';
import { AllowedCalls } from './allowed-calls.ts';
import { ApprovalsController } from './approvals.controller.ts';
import { approvalsProjection, notificationsProjection } from './calls.projection.ts';
import { Quotas } from './quotas.ts';
import { ReportsController } from './reports.controller.ts';
import { usageProjection } from './usage.ts';

@Module({
  imports: [RecordsModule, StandingsModule],
  controllers: [ApprovalsController, ReportsController],
  providers: [AllowedCalls, Quotas],
  exports: [Quotas],
})
@Projects(approvalsProjection, notificationsProjection, usageProjection)
export class ObligationsModule {}

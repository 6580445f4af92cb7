import { Projects } from '@handfast/service';
import { Module } from '@nestjs/common';
import { AuthorityModule } from '../authority/authority.module.ts';
import { ConnectionsModule } from '../connections/connections.module.ts';
import { AlertsController } from './alerts.controller.ts';
import { Alerts, expiryAlertsProjection } from './alerts.ts';
import { Expiries } from './expiries.ts';

@Module({
  imports: [AuthorityModule, ConnectionsModule],
  controllers: [AlertsController],
  providers: [Alerts, Expiries],
  exports: [Alerts, Expiries],
})
@Projects(expiryAlertsProjection)
export class AlertsModule {}

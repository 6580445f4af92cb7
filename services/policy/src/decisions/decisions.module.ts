import { clientsControllerOf } from '@handfast/service';
import { Module } from '@nestjs/common';
import { AgreementsModule } from '../agreements/agreements.module.ts';
import { AuthorityModule } from '../authority/authority.module.ts';
import { ConnectionsModule } from '../connections/connections.module.ts';
import { CredentialsModule } from '../credentials/credentials.module.ts';
import { IssuersModule } from '../issuers/issuers.module.ts';
import { ObligationsModule } from '../obligations/obligations.module.ts';
import { ObservingModule } from '../observing/observing.module.ts';
import { RecordsModule } from '../records/records.module.ts';
import { SealingModule } from '../sealing/sealing.module.ts';
import { StandingsModule } from '../standings/standings.module.ts';
import { AccessController } from './access.controller.ts';
import { CallsController } from './calls.controller.ts';
import { ExplainController } from './explain.controller.ts';
import { Gate } from './gate.ts';
import { PartyMetrics } from './party-metrics.ts';
import { Repeats } from './repeats.ts';
import { SharesController } from './shares.controller.ts';
import { Verdicts } from './verdicts.ts';

@Module({
  imports: [
    AgreementsModule,
    AuthorityModule,
    ObligationsModule,
    ObservingModule,
    ConnectionsModule,
    CredentialsModule,
    IssuersModule,
    RecordsModule,
    SealingModule,
    StandingsModule,
  ],
  controllers: [
    AccessController,
    CallsController,
    ExplainController,
    SharesController,
    clientsControllerOf('policy'),
  ],
  providers: [Gate, PartyMetrics, Repeats, Verdicts],
})
export class DecisionsModule {}

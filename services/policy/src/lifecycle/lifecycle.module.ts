import { Module } from '@nestjs/common';
import { AgreementsModule } from '../agreements/agreements.module.ts';
import { ConnectionsModule } from '../connections/connections.module.ts';
import { PairingModule } from '../pairing/pairing.module.ts';
import { PartnersModule } from '../partners/partners.module.ts';
import { RenewalModule } from '../renewal/renewal.module.ts';
import { ScopesModule } from '../scopes/scopes.module.ts';
import { ConnectionsController } from './connections.controller.ts';
import { FreezeController } from './freeze.controller.ts';
import { LineController } from './line.controller.ts';

@Module({
  imports: [
    AgreementsModule,
    ConnectionsModule,
    PairingModule,
    PartnersModule,
    RenewalModule,
    ScopesModule,
  ],
  controllers: [ConnectionsController, FreezeController, LineController],
})
export class LifecycleModule {}

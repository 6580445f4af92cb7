import { Module } from '@nestjs/common';
import { ConnectionsModule } from '../connections/connections.module.ts';
import { PartnersModule } from '../partners/partners.module.ts';
import { AutoRenewal } from './auto-renewal.ts';
import { OwnKeys } from './own-keys.ts';
import { RenewalController } from './renewal.controller.ts';
import { Renewals } from './renewals.ts';

@Module({
  imports: [ConnectionsModule, PartnersModule],
  controllers: [RenewalController],
  providers: [AutoRenewal, OwnKeys, Renewals],
  exports: [OwnKeys, Renewals],
})
export class RenewalModule {}

import { Module } from '@nestjs/common';
import { ConnectionsModule } from '../connections/connections.module.ts';
import { PairingModule } from '../pairing/pairing.module.ts';
import { PartnersModule } from '../partners/partners.module.ts';
import { RenewalModule } from '../renewal/renewal.module.ts';
import { Mentions } from './mentions.ts';
import { OwnerKeysController } from './owner-keys.controller.ts';
import { Resigning } from './resigning.ts';

@Module({
  imports: [ConnectionsModule, PairingModule, PartnersModule, RenewalModule],
  controllers: [OwnerKeysController],
  providers: [Mentions, Resigning],
})
export class OwnerKeysModule {}
